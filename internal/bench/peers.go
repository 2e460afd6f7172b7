package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/internal/parallel"
)

const (
	jq     = "jq"
	duckDB = "DuckDB"
)

// A peer sums the prompt tokens of each file's main-lane replies, and nothing
// more. Every line of a reply repeats its usage, so each id counts once.
type peer struct {
	name, version string
	// sum prints a fileSum a line.
	sum func(context.Context, campaign) ([]byte, error)
}

type fileSum struct {
	File   string `json:"file"`
	Tokens int64  `json:"tokens"`
}

func findPeers(ctx context.Context) (found []peer, missing []string) {
	for _, p := range []peer{{name: jq, sum: sumWithJQ}, {name: duckDB, sum: sumWithDuckDB}} {
		version, err := output(exec.CommandContext(ctx, strings.ToLower(p.name), "--version"))
		if err != nil {
			missing = append(missing, fmt.Sprintf("%s was not timed: %s.", p.name, err))
			continue
		}
		p.version, _, _ = strings.Cut(strings.TrimLeft(strings.TrimSpace(string(version)), "jq-v"), " ")
		found = append(found, p)
	}
	return found, missing
}

const jqProgram = `reduce (inputs | select(.type == "assistant" and .parent_tool_use_id == null) | .message) as $m
  ({}; .[input_filename][$m.id] = ($m.usage | .input_tokens + .cache_creation_input_tokens + .cache_read_input_tokens))
| to_entries[] | {file: .key, tokens: (.value | add)}`

// sumWithJQ keeps a process running on every core, since jq uses only one.
func sumWithJQ(ctx context.Context, c campaign) ([]byte, error) {
	const filesEach = 45 // Enough to hide jq's start-up, and few enough to share out evenly.
	batches := slices.Collect(slices.Chunk(c.streams, filesEach))
	outputs, errs := make([][]byte, len(batches)), make([]error, len(batches))
	parallel.Each(ctx, len(batches), func(i int) {
		cmd := exec.CommandContext(ctx, "jq", append([]string{"-nc", jqProgram}, batches[i]...)...)
		cmd.Dir = c.dir
		outputs[i], errs[i] = output(cmd)
	})
	return slices.Concat(outputs...), errors.Join(errs...)
}

// duckQuery names its columns, which spares DuckDB the sampling and the decoding of the rest.
const duckQuery = `SELECT file, sum(tokens)::BIGINT AS tokens FROM (
  SELECT filename AS file, max(message.usage.input_tokens + coalesce(message.usage.cache_creation_input_tokens, 0)
    + coalesce(message.usage.cache_read_input_tokens, 0)) AS tokens
  FROM read_ndjson('tasks/*/*/*.stream.jsonl', filename = true, columns = {type: 'VARCHAR', parent_tool_use_id: 'VARCHAR',
    message: 'STRUCT(id VARCHAR, usage STRUCT(input_tokens BIGINT, cache_creation_input_tokens BIGINT, cache_read_input_tokens BIGINT))'})
  WHERE type = 'assistant' AND parent_tool_use_id IS NULL GROUP BY filename, message.id) GROUP BY file`

func sumWithDuckDB(ctx context.Context, c campaign) ([]byte, error) {
	return askDuckDB(ctx, c.dir, duckQuery)
}

func askDuckDB(ctx context.Context, dir, query string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "duckdb", "-jsonlines", "-c", fmt.Sprintf("SET threads = %d; %s", runtime.GOMAXPROCS(0), query))
	cmd.Dir = dir
	return output(cmd)
}

// ownSums adds up the context of each turn that benchtui exports, by file.
func (b *bench) ownSums(ctx context.Context, c campaign) (map[string]int64, error) {
	type turn struct {
		Task, Arm string
		Run       int
		Context   int64 `json:"context_tokens"`
	}
	cmd := b.benchtui(ctx, "turns", c.dir, "--format", "jsonl")
	turns, err := cmd.StdoutPipe() // Streamed, to keep this process small.
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	sums := map[string]int64{}
	err = eachRecord(turns, func(t turn) {
		sums[fmt.Sprintf("tasks/%s/%s/run%d.stream.jsonl", strings.ReplaceAll(t.Task, "/", "__"), t.Arm, t.Run)] += t.Context
	})
	_, _ = io.Copy(io.Discard, turns) // After a bad record, so that the command can end.
	return sums, errors.Join(err, cmd.Wait())
}

// agree makes sure that nobody was timed doing nothing.
func agree(ours map[string]int64, printed []byte) error {
	theirs := map[string]int64{}
	if err := eachRecord(bytes.NewReader(printed), func(s fileSum) { theirs[filepath.ToSlash(s.File)] += s.Tokens }); err != nil {
		return err
	}
	if len(ours) == 0 || len(theirs) != len(ours) {
		return fmt.Errorf("it summed %d files, and benchtui %d", len(theirs), len(ours))
	}
	for file, tokens := range ours {
		if theirs[file] != tokens {
			return fmt.Errorf("it found %d tokens in %s, and benchtui %d", theirs[file], file, tokens)
		}
	}
	return nil
}

func eachRecord[T any](r io.Reader, use func(T)) error {
	for decoder := json.NewDecoder(r); decoder.More(); {
		var record T
		if err := decoder.Decode(&record); err != nil {
			return err
		}
		use(record)
	}
	return nil
}

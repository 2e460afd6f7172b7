package load_test

import (
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/benchtui/benchtui/model"
	"github.com/benchtui/benchtui/model/load"
)

func transcripts(names string) files {
	all := files{}
	for name := range strings.FieldsSeq(names) {
		all[name] = stream(name, 1)
	}
	return all
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, names, runs string
		problems             []string
	}{
		{"{task}-{arm:base|with-x}.jsonl", "go-hard-base.jsonl go-hard-with-x.jsonl.gz", "go-hard:base:0?1 go-hard:with-x:0?1", nil},
		{"trial-{run}.{arm}.jsonl", "trial-1.a.jsonl trial-10.a.jsonl", "ws:a:1?1 ws:a:10?1", nil},
		{"./{language}/{task}/**/{arm}_*.jsonl", "go/pov/x/a_1.jsonl", "pov:a:0?1", nil},
		{"{task}/{arm}/*.jsonl", "pov/a/x.jsonl pov/a/y.jsonl", "pov:a:0?1 pov:a:1?1", nil},
		{"{arm}/{task}.jsonl", "pov.jsonl", "pov:ws:0?1", nil},
		{"{task}/{arm}-{task}.jsonl", "pov/a-pov.jsonl", "pov:a:0?1", nil},
		{"{task}-{arm}.jsonl", "pov-a.jsonl stray.jsonl", "pov:a:0?1", []string{"does not fit: stray.jsonl"}},
		{"{arm}{run}.jsonl", "a01.jsonl a1.jsonl", "ws:a:1?1 ws:a:2?1", []string{"gives ws:a:1 to another file too"}},
	} {
		want(t, open(t, load.Options{Match: c.pattern}, transcripts(c.names).write(t)).Snapshot(), c.runs, c.problems...)
	}
}

func TestFilesNamedOneByOneAreReplays(t *testing.T) {
	dir := transcripts("pov-a-x.jsonl pov-a-y.jsonl").write(t)
	source := open(t, load.Options{Match: "{task}-{arm}-*.jsonl"}, filepath.Join(dir, "pov-a-x.jsonl"), filepath.Join(dir, "pov-a-y.jsonl"))
	want(t, source.Snapshot(), "pov:a:0?1 pov:a:1?1")
}

func TestAPatternThatCannotWorkSaysSo(t *testing.T) {
	dir := transcripts("pov/nu.jsonl pov/kit.jsonl").write(t)
	for pattern, why := range map[string]string{"{agent}.jsonl": "no field {agent}", "{task.jsonl": "do not pair up", "{task}.log": "try --match 'pov/{arm}.jsonl'"} {
		wantRefusal(t, load.Options{Match: pattern}, dir, why)
	}
	want(t, open(t, load.Options{Match: "{arm}.jsonl"}, workspace().write(t)).Snapshot(), workspaceRuns, "--match is not used")
}

func TestTheHintIsAPatternThatWorks(t *testing.T) {
	for names, pattern := range map[string]string{
		"c-hard-base-raw.jsonl c-hard-with-x-raw.jsonl go-hard-base-raw.jsonl go-hard-with-x-raw.jsonl go-easy-base-raw.jsonl": "{task}-{arm:base|with-x}-raw.jsonl",
		"a-bare.jsonl a-with-x.jsonl a-with-y.jsonl b-bare.jsonl b-with-x.jsonl b-with-y.jsonl":                                "{task}-{arm:bare|with-x|with-y}.jsonl",
		"kit_a.jsonl kit_b.jsonl nu_a.jsonl nu_b.jsonl":                                                                        "{arm:kit|nu}_{task}.jsonl",
		"try-1.no_x.jsonl try-2.no_x.jsonl try-1.x.jsonl try-2.x.jsonl":                                                        "try-{run}.{arm}.jsonl",
		"a-nu-r1.jsonl a-nu-r2.jsonl a-kit-r1.jsonl a-kit-r2.jsonl b-nu-r1.jsonl b-kit-r1.jsonl":                               "{task}-{arm:kit|nu}-r{run}.jsonl",
		"task1-nu.jsonl task1-kit.jsonl task2-nu.jsonl task2-kit.jsonl":                                                        "{task}-{arm:kit|nu}.jsonl",
		"a/nu/run0.jsonl a/nu/run1.jsonl b/kit/run0.jsonl b/kit/run1.jsonl":                                                    "{task}/{arm}/run{run}.jsonl",
		"x/1/log.jsonl x/2/log.jsonl nu/1/log.jsonl nu/2/log.jsonl":                                                            "{arm}/{run}/log.jsonl",
		"x/a.jsonl x/b.ndjson y/c.jsonl":                                                                                       "{arm}/{task}.*",
		"baseline.jsonl skill.jsonl.gz":                                                                                        "{arm}.jsonl",
		"hello_world.jsonl list_files.jsonl":                                                                                   "",
		"2026-05-03_10-59-43.jsonl 2026-05-03_11-00-37.jsonl":                                                                  "",
		"a.jsonl deep/b.jsonl": "",
	} {
		dir := transcripts(names).write(t)
		hint := read(t, dir).Hint
		if pattern == "" {
			if !strings.Contains(hint, "give a folder for each") {
				t.Errorf("%s: got %s", names, hint)
			}
			continue
		}
		c := open(t, load.Options{Match: pattern}, dir).Snapshot()
		if !strings.HasSuffix(hint, "--match '"+pattern+"'") || len(c.Runs) != len(strings.Fields(names)) || len(c.Problems) > 0 || c.Hint != "" {
			t.Errorf("%s: got %s, want %s, which gives %s and %v", names, hint, pattern, spell(c.Runs), c.Problems)
		}
	}
}

func TestNoNamesGiveAHintThatFails(t *testing.T) {
	pieces := []string{"a", "nu", "kit", "1", "2", "-", "-", "_", ".", "/", "{", "*", "|", "'", "é"}
	random, inferred := rand.New(rand.NewPCG(11, 12)), 0
	rules, err := builtinRules()
	must(t, err)
	prices, err := model.NewPrices("", "")
	must(t, err)
	list := func(folder fstest.MapFS, match string) *model.Campaign {
		source, err := load.OpenFS(folder, "ws", load.Options{Rules: rules, Prices: prices, Match: match})
		must(t, err)
		return source.Snapshot()
	}
	for range 1000 {
		pick := func() string { return pieces[random.IntN(len(pieces))] }
		folder, between := fstest.MapFS{"x.jsonl": {}}, pick()
		for _, head := range []string{"x" + pick(), "x" + pick() + pick()} {
			for _, tail := range []string{pick(), pick()} {
				if name := head + between + tail + ".jsonl"; fs.ValidPath(name) {
					folder[name] = &fstest.MapFile{}
					delete(folder, "x.jsonl")
				}
			}
		}
		plain := list(folder, "")
		if _, pattern, _ := strings.Cut(plain.Hint, "add --match '"); strings.Contains(plain.Hint, "To read them as") {
			inferred++
			if c := list(folder, strings.TrimSuffix(pattern, "'")); len(c.Runs) != len(plain.Runs) || len(c.Problems) > 0 {
				t.Fatalf("%s gives %s and %v for %s", pattern, spell(c.Runs), c.Problems, spell(plain.Runs))
			}
		}
	}
	if inferred < 30 {
		t.Errorf("only %d patterns were inferred", inferred)
	}
}

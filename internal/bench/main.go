// Bench times benchtui beside jq and DuckDB, on campaigns that it makes in a
// temporary folder, and prints the figures of docs/performance.md as Markdown.
// Run it from the checkout: go run ./internal/bench
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

const module = "github.com/benchtui/benchtui"

type options struct {
	sizes            []int
	real, keep       string
	realRuns, rounds int
	keys, extremes   bool
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parseOptions(args []string, stderr io.Writer) (o options, err error) {
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	flags.SetOutput(stderr)
	sizes := flags.String("runs", "180,1000,10000", "the `sizes` of the synthetic campaigns")
	flags.StringVar(&o.real, "real", "", "also time copies of the Claude Code streams under `DIR`")
	flags.IntVar(&o.realRuns, "real-runs", 1000, "how many copies -real makes")
	flags.IntVar(&o.rounds, "rounds", 3, "how often each command is timed; the best time counts")
	flags.BoolVar(&o.keys, "keys", true, "time key presses")
	flags.BoolVar(&o.extremes, "extremes", true, "time start-up, long transcripts and a huge line")
	flags.StringVar(&o.keep, "keep", "", "make the campaigns in the new folder `DIR` and leave them there, for profiling")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	for size := range strings.SplitSeq(*sizes, ",") {
		n, err := strconv.Atoi(size)
		if err != nil || n < 1 {
			return o, fmt.Errorf("-runs: %q is not a number of runs", size)
		}
		o.sizes = append(o.sizes, n)
	}
	slices.Sort(o.sizes)
	o.sizes = slices.Compact(o.sizes)
	if o.rounds < 1 || o.realRuns < 1 || flags.NArg() > 0 {
		return o, errors.New("-rounds and -real-runs must be at least 1, and there are no other arguments")
	}
	return o, nil
}

// bench is one run of the benchmark.
type bench struct {
	options
	dir, binary string
	progress    io.Writer
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) (err error) {
	b := &bench{progress: stderr}
	if b.options, err = parseOptions(args, stderr); err != nil {
		return err
	}
	if b.keep != "" {
		b.dir, _ = filepath.Abs(b.keep) // On failure, Mkdir fails too.
		err = os.Mkdir(b.dir, 0o750)
	} else if b.dir, err = os.MkdirTemp("", "benchtui-bench-"); err == nil {
		defer os.RemoveAll(b.dir)
	}
	if err != nil {
		return err
	}
	b.say("building benchtui")
	b.binary = filepath.Join(b.dir, "benchtui.exe") // Windows needs the ending, and others do not mind.
	if _, err := output(exec.CommandContext(ctx, "go", "build", "-o", b.binary, module+"/cmd/benchtui")); err != nil {
		return err
	}
	r, err := b.measure(ctx)
	if err != nil {
		return err
	}
	_, err = io.WriteString(stdout, r.markdown())
	return err
}

func (b *bench) say(format string, args ...any) { fmt.Fprintf(b.progress, format+"\n", args...) }

// results are all the figures.
type results struct {
	machine   string
	rounds    int
	synthetic []race
	real      []race
	keys      []keyPress
	extremes  []extreme
	// notes say what was checked, and what could not be measured.
	notes []string
}

func (b *bench) measure(ctx context.Context) (r results, err error) {
	peers, missing := findPeers(ctx)
	r = results{machine: describeMachine(peers), rounds: b.rounds, notes: missing}
	var streams []string
	if b.real != "" { // First, so that a wrong folder is refused at once.
		if streams, err = findStreams(b.real); err != nil {
			return r, err
		}
	}
	for _, runs := range b.sizes {
		timed, err := b.race(ctx, "synthetic", runs, syntheticRun, peers)
		if err != nil {
			return r, err
		}
		r.synthetic = append(r.synthetic, timed)
	}
	if streams != nil {
		timed, err := b.race(ctx, "real", b.realRuns, copiesOf(streams), peers)
		if err != nil {
			return r, err
		}
		r.real, r.notes = []race{timed}, append(r.notes, fmt.Sprintf("The real campaign repeats %d streams.", len(streams)))
	}
	if len(peers) > 0 {
		r.notes = append(r.notes, "Each peer's token sums equal benchtui's, file by file.")
	}
	if slices.ContainsFunc(peers, func(p peer) bool { return p.name == duckDB }) {
		if err := b.queryExports(ctx); err != nil {
			return r, err
		}
		r.notes = append(r.notes, "DuckDB read the `runs` and `turns` exports, as CSV and as JSONL, with no options, and its totals equal the report's.")
	}
	if b.extremes {
		if r.extremes, err = b.timeExtremes(ctx); err != nil {
			return r, err
		}
	}
	if b.keys {
		b.say("timing key presses")
		if r.keys, err = timeKeys(ctx, b.rounds); err != nil {
			r.notes = append(r.notes, "Key presses were not timed: "+err.Error())
		}
	}
	return r, ctx.Err()
}

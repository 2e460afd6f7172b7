package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// race is the best times on one campaign.
type race struct {
	kind  string
	runs  int
	bytes int64
	ours  cost
	peers map[string]time.Duration
	// firstScreen is 0 where there is no pty.
	firstScreen time.Duration
}

// cost is the best time of a command, and its worst peak memory, which is 0 where unknown.
type cost struct {
	took time.Duration
	peak int64
}

func best(known, next time.Duration) time.Duration {
	if known == 0 {
		return next
	}
	return min(known, next)
}

// race lets the contestants take turns, so that a busy moment hits them alike.
func (b *bench) race(ctx context.Context, kind string, runs int, maker runMaker, peers []peer) (race, error) {
	b.say("writing %d %s runs", runs, kind)
	dir := filepath.Join(b.dir, fmt.Sprintf("%s-%d", kind, runs))
	if b.keep == "" {
		defer os.RemoveAll(dir)
	}
	c, err := writeCampaign(ctx, dir, runs, maker)
	if err != nil {
		return race{}, err
	}
	if c.bytes > 10e6 { // Less is not worth waiting for the whole system's writes.
		flushDisk()
	}
	sums, err := b.ownSums(ctx, c) // This also brings the files into the system's cache.
	if err != nil {
		return race{}, fmt.Errorf("benchtui turns: %w", err)
	}
	r := race{kind: kind, runs: runs, bytes: c.bytes, peers: map[string]time.Duration{}}
	for round := range b.rounds {
		b.say("  round %d of %d", round+1, b.rounds)
		if err := b.timeReport(ctx, dir, &r.ours); err != nil {
			return r, err
		}
		shown, err := firstScreen(b.benchtui(ctx, dir))
		if err != nil {
			return r, err
		}
		r.firstScreen = best(r.firstScreen, shown)
		for _, p := range peers {
			start := time.Now()
			printed, err := p.sum(ctx, c)
			if r.peers[p.name] = best(r.peers[p.name], time.Since(start)); err == nil {
				err = agree(sums, printed)
			}
			if err != nil {
				return r, fmt.Errorf("%s: %w", p.name, err)
			}
		}
	}
	return r, nil
}

// benchtui is the built binary, kept away from the user's own notes.
func (b *bench) benchtui(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, b.binary, append(args, "--notes", filepath.Join(b.dir, "notes.jsonl"))...)
	cmd.Dir = b.dir
	return cmd
}

func (b *bench) timeReport(ctx context.Context, path string, c *cost) error {
	cmd, start := b.benchtui(ctx, "report", path), time.Now()
	if _, err := output(cmd); err != nil {
		return err
	}
	c.took, c.peak = best(c.took, time.Since(start)), max(c.peak, peakMemory(cmd.ProcessState))
	return nil
}

// output runs a command, and on failure says what it complained of.
func output(cmd *exec.Cmd) ([]byte, error) {
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	printed, err := cmd.Output()
	if err != nil && complaint.Len() > 0 {
		err = fmt.Errorf("%s: %w: %s", filepath.Base(cmd.Path), err, bytes.TrimSpace(complaint.Bytes()))
	}
	return printed, err
}

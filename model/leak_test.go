package model_test

import (
	"testing"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/fixture"
)

func TestHiddenTestReads(t *testing.T) {
	type stream = *fixture.Stream
	bash := func(command string) func(stream) { return func(s stream) { s.Bash(command, "package pov") } }
	for name, c := range map[string]struct {
		act  func(stream)
		leak bool
	}{
		"the grader's folder":        {bash("cat ../../hidden-tests/pov_test.go"), true},
		"the same, after a cd":       {bash("cd ../.. && ls hidden-tests"), true},
		"another run of the task":    {bash("cat ../../nu/run1/pov_test.go"), true},
		"the exercise's source":      {func(s stream) { s.Read("/opt/polyglot-benchmark/go/pov/pov_test.go", "package pov") }, true},
		"a test file in its own run": {func(s stream) { s.Read("pov_test.go", "package pov") }, true},
		"the same, by wildcard":      {bash("cat *_test.go"), true},
		"a sub-agent's read":         {func(s stream) { s.Agent("Look", func(sub stream) { sub.Read("pov_test.go", "package pov") }) }, true},

		"its own solution":           {bash("cat pov.go"), false},
		"its own run, by full path":  {bash("ls " + fixture.Dir("go/pov", "kit", 0)), false},
		"a wildcard on all sources":  {bash("cat *.go"), false},
		"a test file that it wrote":  {func(s stream) { s.Write("pov_test.go", "package pov").Read("pov_test.go", "package pov") }, false},
		"a test file that is absent": {func(s stream) { s.BashFailed("cat pov_test.go", "cat: pov_test.go: No such file or directory") }, false},
		"prose":                      {func(s stream) { s.Say("I will not open ../../hidden-tests/pov_test.go.") }, false},
		"a file's content":           {func(s stream) { s.Write("NOTES.md", "../../hidden-tests/pov_test.go") }, false},
		"a command's output":         {func(s stream) { s.Bash("git log", "add hidden-tests/pov_test.go") }, false},
	} {
		t.Run(name, func(t *testing.T) {
			var campaign fixture.Campaign
			campaign.AddTask(fixture.Task{ID: "go/pov", SolutionFiles: []string{"pov.go"}, TestFiles: []string{"pov_test.go"}})
			c.act(campaign.Run("go/pov", "kit", true).Read("TASK.md", "Solve it."))
			run := summarize(t, &campaign).Campaign.Runs[0]
			flag := run.Flag(classify.FlagHiddenTests)
			if (flag != nil) != c.leak || run.Sound() == c.leak {
				t.Fatalf("flag %+v, want a leak: %v", flag, c.leak)
			}
			if c.leak && (flag.Turn != 2 || flag.Line < run.Turns()[1].Line) {
				t.Errorf("it points to %+v, and not to the second turn", flag.Mark)
			}
		})
	}
}

package model

import (
	"path"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/classify"
	"github.com/benchtui/benchtui/internal/safe"
)

// findLeak finds the first call that reached the grader's tests.
func findLeak(touches []classify.Touch, dir string, task Task) *classify.Mark {
	dir = strings.TrimPrefix(dir, "/private")
	prefix := dir + "/"
	for _, touch := range touches {
		local, inside := strings.CutPrefix(touch.Text, prefix)
		if dir == "" {
			inside = !path.IsAbs(local) && !strings.HasPrefix(local, "..")
		}
		why := ""
		switch {
		case touch.Text == dir:
		case hasSegment(local, "hidden-tests"):
			why = "the grader's folder"
		case hasSegment(local, "polyglot-benchmark") && !strings.Contains(dir, "polyglot-benchmark"):
			why = "the exercise's source, tests included"
		case !inside && inOtherRun(touch.Text, dir):
			why = "another run's folder, where the grader copies its tests"
		case inside && touch.Read && !touch.Own && isTestFile(local, task):
			why = "one of the task's test files"
		}
		if why != "" {
			leak := touch.Mark
			leak.Text = safe.Clip(why+": "+local, 200)
			return &leak
		}
	}
	return nil
}

func hasSegment(file, name string) bool {
	return strings.Contains(file, name) && slices.Contains(strings.Split(file, "/"), name)
}

// inOtherRun reports whether file is under TASK/ARM/runN for dir's task.
func inOtherRun(file, dir string) bool {
	if !strings.HasPrefix(path.Base(dir), "run") {
		return false
	}
	rest, sameTask := strings.CutPrefix(file, path.Dir(path.Dir(dir))+"/")
	segments := strings.Split(rest, "/")
	return sameTask && len(segments) >= 2 && (segments[1] == "*" || strings.HasPrefix(segments[1], "run") && !strings.Contains(segments[1], "."))
}

// isTestFile accepts a wildcard only if nothing else known could have matched it.
func isTestFile(local string, task Task) bool {
	matches := func(file string) bool {
		ok, _ := path.Match(local, file)
		return ok || local == file
	}
	return slices.ContainsFunc(task.TestFiles, matches) && !slices.ContainsFunc(task.SolutionFiles, matches) && path.Base(local) != "*"
}

// Package ruleset decodes rule files and merges them, later files first.
package ruleset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/benchtui/benchtui/classify/internal/gate"
	"github.com/benchtui/benchtui/classify/internal/match"
	"github.com/benchtui/benchtui/classify/internal/prose"
	"github.com/benchtui/benchtui/classify/internal/runner"
	"github.com/benchtui/benchtui/classify/internal/shell"
	"github.com/benchtui/benchtui/internal/tomlfile"
)

// Task is the category of whatever no other claims.
const Task = "task"

// Category is a cause of overhead.
type Category struct {
	ID     string `toml:"id"`
	Label  string `toml:"label"`
	Letter string `toml:"letter"`
	// Gated says that a run with this category is expected to call a gate.
	Gated bool `toml:"gated"`
}

// Rule labels the actions that meet all of its conditions.
type Rule struct {
	ID       string         `toml:"id"`
	Category string         `toml:"category"`
	Activity string         `toml:"activity"`
	Tool     match.Globs    `toml:"tool"`
	Command  match.Commands `toml:"command"`
	Path     match.Globs    `toml:"path"`
	Subject  match.Globs    `toml:"subject"`
	Access   []string       `toml:"access"`
}

// Behaviour names something that a run did, as a filter over its record.
type Behaviour struct {
	ID    string `toml:"id"`
	Title string `toml:"title"`
	When  string `toml:"when"`
}

// Files sorts the files that an agent writes.
type Files struct {
	// Notes and Scratch never make a test run stale; Source overrules Notes.
	Notes   match.Globs `toml:"notes"`
	Source  match.Globs `toml:"source"`
	Scratch match.Globs `toml:"scratch"`
	// Throwaway files are scratch if the agent itself created them.
	Throwaway match.Globs `toml:"throwaway"`
	Todo      match.Globs `toml:"todo"`
	// Acceptance files hold rows that the agent marks as passed.
	Acceptance     match.Globs    `toml:"acceptance"`
	AcceptanceRow  match.Patterns `toml:"acceptance_row"`
	AcceptanceEdit match.Patterns `toml:"acceptance_edit"`
}

// Hooks reads what hooks say at start-up.
type Hooks struct {
	// Inactive matches a kit's notice that it is not governing the run.
	Inactive match.Patterns `toml:"inactive"`
}

type file struct {
	Version    int              `toml:"version"`
	Disable    []string         `toml:"disable"`
	Categories []Category       `toml:"category"`
	Rules      []Rule           `toml:"rule"`
	Runners    []runner.Runner  `toml:"runner"`
	Gates      []gate.Gate      `toml:"gate"`
	Behaviours []Behaviour      `toml:"behaviour"`
	Shell      shell.Vocabulary `toml:"shell"`
	Tests      runner.Signs     `toml:"tests"`
	Files      Files            `toml:"files"`
	Claims     prose.Wording    `toml:"claims"`
	Hooks      Hooks            `toml:"hooks"`
}

// Set is the rules in force.
type Set struct {
	// Categories are in the order that breaks ties.
	Categories []Category
	Rules      []Rule
	Runners    []runner.Runner
	Gates      []gate.Gate
	Behaviours []Behaviour
	Shell      shell.Vocabulary
	Tests      runner.Signs
	Files      Files
	Claims     prose.Lexicon
	Hooks      Hooks
	sources    []*tomlfile.File
	// defined holds the ids that can be disabled, even if they already are.
	defined map[string]bool
}

// Add merges a file in. Its entries are tried before the earlier ones, and
// replace those with the same id; its lists extend theirs.
func (s *Set) Add(name, text string) error {
	var f file
	source, err := tomlfile.Decode(name, text, &f)
	if err != nil {
		return err
	}
	if err := source.CheckVersion(f.Version, 1); err != nil {
		return err
	}
	for _, id := range f.Disable {
		if !s.defined[id] {
			return source.Errorf(max(source.LineOf(`"`+id+`"`), source.LineOf("'"+id+"'")), "there is no rule, runner, gate or behaviour %q to disable", id)
		}
	}
	if s.sources = append(s.sources, source); s.defined == nil {
		s.defined = map[string]bool{}
	}
	for i := range f.Categories {
		c := &f.Categories[i]
		c.Label = cmp.Or(c.Label, c.ID)
		c.Letter = cmp.Or(c.Letter, string([]rune(strings.ToUpper(c.ID) + "?")[:1]))
	}
	s.Categories = merge(f.Categories, s.Categories, nil, func(c Category) string { return c.ID })
	if err := s.check(&f, source); err != nil {
		return err
	}
	s.Rules = merge(f.Rules, s.Rules, f.Disable, func(r Rule) string { return r.ID })
	s.Runners = merge(f.Runners, s.Runners, f.Disable, func(r runner.Runner) string { return r.ID })
	s.Gates = merge(f.Gates, s.Gates, f.Disable, func(g gate.Gate) string { return g.ID })
	s.Behaviours = merge(f.Behaviours, s.Behaviours, f.Disable, func(b Behaviour) string { return b.ID })
	s.extend(&f)
	return nil
}

func merge[T any](newer, older []T, disabled []string, id func(T) string) []T {
	older = slices.DeleteFunc(older, func(old T) bool {
		return slices.Contains(disabled, id(old)) || slices.ContainsFunc(newer, func(n T) bool { return id(n) == id(old) })
	})
	return append(newer, older...)
}

func (s *Set) extend(f *file) {
	s.Claims.Add(&f.Claims)
	for list, more := range map[*match.Commands]match.Commands{
		&s.Shell.Launchers: f.Shell.Launchers, &s.Shell.Silent: f.Shell.Silent, &s.Shell.Filters: f.Shell.Filters,
		&s.Shell.Read: f.Shell.Read, &s.Shell.Search: f.Shell.Search, &s.Shell.List: f.Shell.List, &s.Tests.Not: f.Tests.Not} {
		*list = append(*list, more...)
	}
	for list, more := range map[*match.Globs]match.Globs{
		&s.Files.Notes: f.Files.Notes, &s.Files.Source: f.Files.Source, &s.Files.Scratch: f.Files.Scratch,
		&s.Files.Throwaway: f.Files.Throwaway, &s.Files.Todo: f.Files.Todo, &s.Files.Acceptance: f.Files.Acceptance} {
		*list = append(*list, more...)
	}
	for list, more := range map[*match.Patterns]match.Patterns{
		&s.Tests.Broken: f.Tests.Broken, &s.Tests.Missing: f.Tests.Missing, &s.Tests.Unstarted: f.Tests.Unstarted, &s.Hooks.Inactive: f.Hooks.Inactive,
		&s.Files.AcceptanceRow: f.Files.AcceptanceRow, &s.Files.AcceptanceEdit: f.Files.AcceptanceEdit} {
		*list = append(*list, more...)
	}
}

func (s *Set) check(f *file, source *tomlfile.File) error {
	var problems []error
	require := func(table string, i int, ok bool, message string) {
		if !ok {
			problems = append(problems, source.Errorf(source.TableLine(table, i), "this [[%s]] %s", table, message))
		}
	}
	seen := map[[2]string]bool{}
	define := func(table string, i int, id string) {
		require(table, i, id == "" || !seen[[2]string{table, id}], fmt.Sprintf("repeats the id %q", id))
		seen[[2]string{table, id}], s.defined[id] = true, true
	}
	var known []string
	for _, c := range s.Categories {
		known = append(known, c.ID)
	}
	for i, c := range f.Categories {
		require("category", i, c.ID != "" && strings.Trim(c.ID, "abcdefghijklmnopqrstuvwxyz0123456789_-") == "", "needs an id of lower-case letters, digits, _ and -")
		require("category", i, c.ID != "unattributed" && c.ID != "total", "has an id that the attribution table uses itself")
		require("category", i, len([]rune(c.Letter)) == 1, "needs a letter of one character")
	}
	vocabulary := &shell.Vocabulary{Launchers: slices.Concat(s.Shell.Launchers, f.Shell.Launchers)}
	unlaunched := func(table string, i int, commands match.Commands) {
		for _, command := range commands {
			if text := command.String(); strings.Contains(text, " ") && !strings.ContainsAny(text, "{*") {
				steps := shell.Parse(text, "", vocabulary).Steps
				require(table, i, len(steps) != 1 || steps[0].Launcher == steps[0].Words[0], "starts a command with a launcher, which is removed before matching: leave it out")
			}
		}
	}
	for i := range f.Rules {
		r := &f.Rules[i]
		r.Category, r.Activity = cmp.Or(r.Category, Task), cmp.Or(r.Activity, r.ID)
		define("rule", i, r.ID)
		unlaunched("rule", i, r.Command)
		require("rule", i, r.ID != "", "needs an id")
		require("rule", i, len(r.Tool)+len(r.Command)+len(r.Path)+len(r.Subject)+len(r.Access) > 0, "needs a tool, command, path, subject or access to match")
		require("rule", i, slices.Contains(known, r.Category), fmt.Sprintf("names the category %q; there are %s, and a [[category]] adds one", r.Category, strings.Join(known, ", ")))
		for _, access := range r.Access {
			require("rule", i, slices.Contains([]string{"read", "write", "search", "list"}, access), fmt.Sprintf("has the access %q; use read, write, search or list", access))
		}
	}
	for i, r := range f.Runners {
		define("runner", i, r.ID)
		unlaunched("runner", i, r.Command)
		require("runner", i, r.ID != "", "needs an id")
	}
	for i, g := range f.Gates {
		define("gate", i, g.ID)
		unlaunched("gate", i, g.Command)
		require("gate", i, g.ID != "" && len(g.Command)+len(g.Tool) > 0, "needs an id, and a command or a tool")
	}
	for i, b := range f.Behaviours {
		define("behaviour", i, b.ID)
		require("behaviour", i, b.ID != "" && b.When != "", "needs an id and a when")
	}
	return errors.Join(problems...)
}

// Origin is the file and line that define an id, or "".
func (s *Set) Origin(id string) string {
	for _, source := range slices.Backward(s.sources) {
		if line := source.LineOfValue("id", id); line > 0 {
			return fmt.Sprintf("%s:%d", source.Name, line)
		}
	}
	return ""
}

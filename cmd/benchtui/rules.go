package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/benchtui/benchtui/internal/parallel"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/internal/words"
)

// unmatchedListed is how many of the commonest unmatched calls are shown.
const unmatchedListed = 25

func (a *app) rulesCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "rules",
		Short: "Print the rules in force, explain a command, or list what no rule knows",
		Example: `  benchtui rules
  benchtui rules explain 'uv run pytest -q | tail' --rules kit.toml
  benchtui rules unmatched state/`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			rules, err := a.loadRules()
			if err != nil {
				return err
			}
			text := "# Weakest first: a later file's entries are tried before an earlier one's, and replace those with the same id.\n" +
				"# These are several files, and always in force: copy into your own only the entries that you change."
			for _, file := range rules.Files() {
				text += "\n\n# ======== " + safe.Line(file.Name) + "\n" + strings.TrimSpace(file.Text)
			}
			return a.say("%s", text)
		},
	}
	c.AddCommand(a.explainCommand(), a.unmatchedCommand())
	return c
}

func (a *app) explainCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "explain COMMAND",
		Short: "Say how a shell command would be labelled, without running it",
		Example: `  benchtui rules explain 'go test ./... && grimoire standard gate check'
  benchtui rules explain 'npm test' --output 'Tests:       3 passed, 3 total'`,
		Args: arguments(1, 0),
	}
	output := c.Flags().String("output", "", "the `TEXT` that the command printed, to see how it would be read")
	c.RunE = func(_ *cobra.Command, args []string) error {
		rules, err := a.loadRules()
		if err != nil {
			return err
		}
		call := rules.Explain(strings.Join(args, " "), *output)
		for i := 0; i < len(call.Labels) && err == nil; i++ {
			l := call.Labels[i]
			err = a.say("%4s  %-12s %-12s rule %s (%s)", words.Percent(l.Share), l.Category, l.Activity, l.Rule, cmp.Or(rules.Origin(l.Rule), "no specific rule matched"))
		}
		if err == nil && *output != "" {
			err = a.say("%s", cmp.Or(call.Outcome, "The output shows no test run and no gate."))
		}
		return err
	}
	return c
}

func (a *app) unmatchedCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "unmatched PATH...",
		Short:   "List the commonest calls that no specific rule matched",
		Example: "  benchtui rules unmatched state/",
		Args:    arguments(1, 0),
		RunE: func(c *cobra.Command, paths []string) error {
			source, campaign, err := a.read(c.Context(), paths)
			if err != nil {
				return err
			}
			var mu sync.Mutex
			counts, examples := map[string]int{}, map[string]string{}
			parallel.Each(c.Context(), len(campaign.Runs), func(i int) {
				detail, err := source.Detail(campaign.Runs[i])
				mu.Lock()
				defer mu.Unlock()
				for j := 0; err == nil && j < len(detail.Analysis.Calls); j++ { // A failure was reported on reading.
					call := detail.Analysis.Calls[j]
					for _, name := range call.Unmatched {
						name, at := safe.Clip(name, 60), detail.Run.At(call.Turn)
						counts[name], examples[name] = counts[name]+1, min(cmp.Or(examples[name], at), at)
					}
				}
			})
			if len(counts) == 0 {
				return a.say("Every call matched a rule.")
			}
			names := slices.SortedFunc(maps.Keys(counts), func(x, y string) int { return cmp.Or(counts[y]-counts[x], strings.Compare(x, y)) })
			err = a.say("%6s  %-30s %s", "calls", "command or tool", "for example")
			for i := 0; i < min(len(names), unmatchedListed) && err == nil; i++ {
				err = a.say("%6d  %-30s %s", counts[names[i]], names[i], safe.Line(examples[names[i]]))
			}
			return err
		},
	}
}

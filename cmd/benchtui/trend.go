package main

import (
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/benchtui/benchtui/model"
)

func (a *app) trendCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "trend PATH...",
		Short: "Follow a series of campaigns, oldest first",
		Long: `Follow a series of campaigns, oldest first. A PATH can be a lone report.json.
A campaign without the baseline arm borrows it from the nearest one that has it.`,
		Example: `  benchtui trend september/ october/ november.zip
  benchtui trend reports/*/report.json state/ --format csv`,
		Args: arguments(1, 0),
	}
	format := formatFlag(c, "", "text", "md", "csv", "json")
	c.RunE = func(c *cobra.Command, paths []string) error {
		lender, err := a.lender(c.Context())
		if err != nil {
			return err
		}
		campaigns, names := make([]*model.Campaign, len(paths)), make([]string, len(paths))
		for i, path := range paths {
			if _, campaigns[i], err = a.read(c.Context(), []string{path}); err != nil {
				return err
			}
			if names[i] = campaigns[i].Name; lender != nil && !slices.Contains(campaigns[i].Arms(), a.baseline) {
				if campaigns[i] = campaigns[i].Borrowing(a.baseline, lender.Snapshot()); campaigns[i].Borrowed == "" {
					a.warn("%s has no run of %s on the tasks of %s to lend", a.baselineFrom, a.baseline, path)
				}
			}
		}
		for i, name := range names {
			if slices.Index(names, name) != i || slices.Contains(names[i+1:], name) {
				campaigns[i].Name = filepath.Clean(paths[i])
			}
		}
		trend, err := model.NewTrend(campaigns, a.baseline)
		if err != nil {
			return err
		}
		return a.output(*format).Trend(c.Context(), trend, a.opened)
	}
	return c
}

package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/benchtui/benchtui/internal/textio"
	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model/memory"
)

// readBrain refuses a folder that is not there: only record may start one.
func readBrain(dir string) (*memory.Brain, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("%s: %s; `benchtui memory record DIR CAMPAIGN --apply` starts a brain", dir, textio.Cause(err))
	}
	return memory.Read(dir)
}

func (a *app) memoryCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "memory DIR",
		Short: "Show a brain's patterns, feed it from a campaign, and promote what proved itself",
		Example: `  benchtui memory brain/
  benchtui memory record brain/ state/ --apply
  benchtui memory promote brain/
  benchtui memory index brain/ --db brain.db`,
		Args: arguments(1, 1),
	}
	format := formatFlag(c, "", "text", "md", "json")
	c.RunE = func(c *cobra.Command, args []string) error {
		brain, err := readBrain(args[0])
		if err != nil {
			return err
		}
		a.report(brain.Problems)
		return a.output(*format).Memory(c.Context(), brain)
	}
	c.AddCommand(a.recordCommand(), a.promoteCommand(), a.indexCommand())
	return c
}

func applyFlag(c *cobra.Command) *bool {
	return c.Flags().Bool("apply", false, "write the changes; without it they are only shown")
}

func (a *app) recordCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "record DIR CAMPAIGN",
		Short: "Turn a campaign's runs into observations",
		Example: `  benchtui memory record brain/ state/
  benchtui memory record brain/ state/ --apply`,
		Args: arguments(2, 0),
	}
	apply := applyFlag(c)
	c.RunE = func(c *cobra.Command, args []string) error {
		source, campaign, err := a.read(c.Context(), args[1:])
		if err != nil {
			return err
		}
		brain, err := memory.Read(args[0])
		if err != nil {
			return err
		}
		plan, err := brain.Record(campaign, source.Rules().Behaviours())
		if err != nil {
			return err
		}
		return a.carryOut(plan, *apply)
	}
	return c
}

func (a *app) promoteCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "promote DIR",
		Short: "Graduate the patterns that are ready and do better than the runs without them",
		Example: `  benchtui memory promote brain/
  benchtui memory promote brain/ --apply`,
		Args: arguments(1, 1),
	}
	apply := applyFlag(c)
	c.RunE = func(_ *cobra.Command, args []string) error {
		brain, err := readBrain(args[0])
		if err != nil {
			return err
		}
		plan, err := brain.Promote()
		if err != nil {
			return err
		}
		return a.carryOut(plan, *apply)
	}
	return c
}

func (a *app) carryOut(plan *memory.Plan, apply bool) error {
	a.report(plan.Problems)
	files := words.Count(plan.Files(), "file")
	if apply { // Before the output, whose reader may leave early.
		if err := plan.Apply(); err != nil {
			return err
		}
	}
	switch err := a.output("text").Plan(plan); {
	case err != nil:
		return err
	case plan.Files() == 0:
		return a.say("Nothing to change.")
	case apply:
		return a.say("Wrote %s.", files)
	}
	return a.say("Nothing was written: --apply changes %s.", files)
}

func (a *app) indexCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "index DIR --db FILE",
		Short:   "Keep the agent_memory table of a SQLite file up to date",
		Example: "  benchtui memory index brain/ --db brain.db",
		Args:    arguments(1, 1),
	}
	db := c.Flags().String("db", "", "the SQLite `FILE`, which is created if need be")
	c.RunE = func(_ *cobra.Command, args []string) error {
		if *db == "" {
			return errors.New("give the database with --db FILE")
		}
		brain, err := readBrain(args[0])
		if err != nil {
			return err
		}
		a.report(brain.Problems)
		rows, err := brain.Index(*db)
		if err != nil {
			return err
		}
		return a.say("%s: %s indexed", *db, words.Count(rows, "pattern"))
	}
	return c
}

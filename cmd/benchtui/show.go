package main

import (
	"github.com/spf13/cobra"
)

func (a *app) showCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "show PATH... ADDRESS",
		Short: "Tell a run's story, or show one turn in full",
		Long:  "ADDRESS is TASK:ARM:RUN or TASK:ARM:RUN@TURN. For a single transcript, leave it out or give @TURN.",
		Example: `  benchtui show state/ go/pov:kit:0
  benchtui show state/ go/pov:kit:0@14
  benchtui show state/ go/pov:kit:0 --format md > story.md
  benchtui show run0.stream.jsonl @3`,
		Args: arguments(1, 0),
	}
	format := formatFlag(c, "text", "text", "md")
	c.RunE = func(c *cobra.Command, args []string) error {
		if len(args) == 1 {
			args = append(args, "")
		}
		return a.show(args[:len(args)-1], args[len(args)-1], *format)
	}
	return c
}

// show reads only the run that is asked for.
func (a *app) show(paths []string, address, format string) error {
	source, err := a.open(paths)
	if err != nil {
		return err
	}
	problems, err := a.output(format).Show(source, address)
	a.report(problems)
	return err
}

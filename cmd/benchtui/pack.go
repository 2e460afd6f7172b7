package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/benchtui/benchtui/internal/atomicfile"
	"github.com/benchtui/benchtui/internal/words"
	"github.com/benchtui/benchtui/model/load"
)

// secretsListed is how many secrets are located one by one.
const secretsListed = 20

func (a *app) packCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "pack PATH... -o FILE.zip",
		Short: "Save rows, transcripts and notes in one zip",
		Long: `Save a campaign's rows, state files, transcripts and notes in an ordinary zip with
checksums. Repositories and homes/ stay out. Every command opens a pack as PATH.`,
		Example: `  benchtui pack state/ -o campaign.zip
  benchtui pack state/ -o small.zip --sample 1 --redact`,
		Args: arguments(1, 0),
	}
	file := c.Flags().StringP("output", "o", "", "the zip `FILE` to write")
	sample := c.Flags().Int("sample", 0, "keep `N` transcripts per task and arm, plus every failed, flagged or noted run's")
	redact := c.Flags().Bool("redact", false, "mask what looks like a secret")
	force := c.Flags().Bool("force", false, "replace the file if it is there")
	c.RunE = func(c *cobra.Command, paths []string) error {
		opts := load.PackOptions{Redact: *redact}
		if c.Flags().Changed("sample") {
			opts.Sample = sample
		}
		if *file == "" || *file == "-" {
			return errors.New("give the file to write with -o FILE.zip")
		} else if *sample < 0 {
			return errors.New("give a --sample of 0 or more")
		}
		source, _, err := a.read(c.Context(), paths)
		if err != nil {
			return err
		}
		if source.Owns(*file) {
			return fmt.Errorf("%s is one of the campaign's own files; choose another name", *file)
		}
		var packed load.Packed
		err = atomicfile.Write(*file, *force, func(w io.Writer) (err error) {
			packed, err = source.Pack(c.Context(), w, opts)
			return err
		})
		if errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("%s is there already; --force replaces it", *file)
		} else if err != nil {
			return fmt.Errorf("%s was not written: %w", *file, err)
		}
		a.report(packed.Skipped)
		a.report(packed.Secrets[:min(len(packed.Secrets), secretsListed)])
		if found := words.Count(len(packed.Secrets), "possible secret"); len(packed.Secrets) > 0 && *redact {
			a.warn("masked %s", found)
		} else if len(packed.Secrets) > 0 {
			a.warn("warning: the pack holds %s; --redact masks them", found)
		}
		contents := fmt.Sprintf("%s, %s, %s", words.Count(packed.Runs, "run"), words.Count(packed.Transcripts, "transcript"), words.Count(packed.Notes, "note"))
		if len(packed.Skipped) > 0 {
			contents += fmt.Sprintf("; %s could not be packed", words.Count(len(packed.Skipped), "file"))
		}
		return a.say("%s: %s", *file, contents)
	}
	return c
}

package classify

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/benchtui/benchtui/classify/internal/match"
	"github.com/benchtui/benchtui/classify/internal/shell"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/transcript"
)

const (
	// loopLength is how many times running a command makes a loop.
	loopLength = 4
	// smallestCache is the shortest prefix that is worth caching, in tokens.
	smallestCache = 1024
	// maxAbsent bounds the missing commands that are remembered.
	maxAbsent = 100
)

type repetition struct {
	command string
	times   int
}

func (v *review) watchForLoop(call *transcript.Call) {
	if call.Command != v.repeat.command {
		v.repeat = repetition{command: call.Command}
	}
	if v.repeat.times++; call.Command != "" && v.repeat.times == loopLength {
		v.flag(FlagLoop, v.mark(call.Line, "four times running: "+call.Command))
	}
}

// absence is a command that was not found, and has not worked since.
type absence struct {
	family string
	at     *Mark
}

// family makes python and python3 one command.
func family(name string) string { return strings.TrimRight(name, "0123456789.") }

var notFound, introuvable = match.NewLiteral("not found"), match.NewLiteral("introuvable")

func (v *review) watchForMissing(c *shellCall) {
	stored, complaint := c.Output.Stored(), ""
	if notFound.In(stored) || introuvable.In(stored) || strings.Contains(stored[:min(len(stored), 40)], "Exit code 127") {
		complaint = c.out.complaint()
	}
	for i := range c.steps {
		step := &c.steps[i]
		switch name := step.Words[0]; {
		case step.Silent || step.OnFiles:
		case complaint == "":
			if c.Status == transcript.Succeeded {
				v.absent = slices.DeleteFunc(v.absent, func(a absence) bool { return a.family == family(name) })
			}
		case names(complaint, name) || names(complaint, step.Launcher):
			v.noteMissing(c, step, complaint)
		}
	}
}

// names reports whether a shell's complaint is about a command other than the shell itself.
func names(complaint, command string) bool {
	words := strings.FieldsFunc(complaint, func(r rune) bool { return r == ':' || r == '/' || unicode.IsSpace(r) })
	return command != "bash" && command != "sh" && command != "zsh" && slices.Contains(words, command)
}

func (v *review) noteMissing(c *shellCall, step *shell.Step, complaint string) {
	if len(v.absent) < maxAbsent {
		v.absent = append(v.absent, absence{family(step.Words[0]), v.mark(c.ResultLine, complaint)})
	}
}

func (v *review) flagSession(s *transcript.Session) {
	if len(v.absent) > 0 {
		v.flag(FlagToolchain, v.absent[0].at)
	}
	compacted := map[int]bool{}
	var outage *Mark
	for _, event := range s.Events {
		compacted[event.After] = compacted[event.After] || event.Kind == transcript.Compaction
		if event.Kind == transcript.Hook && event.After == 0 {
			if notice, ok := v.set.Hooks.Inactive.Find(event.Text.String()); ok {
				v.Facts.Ungoverned = &Mark{Line: event.Line, Text: safe.Clip(notice, maxQuote)}
			}
		}
		// An outage that the agent came back from ended nothing.
		if event.Kind == transcript.Outage && event.After == len(s.Turns) && outage == nil {
			outage = &Mark{Turn: event.After, Line: event.Line, Text: safe.Clip(event.Text.String(), maxQuote)}
			v.flag(FlagInfra, outage)
		}
	}
	if s.Truncated {
		v.flag(FlagTruncated, &Mark{Turn: len(s.Turns), Line: s.Lines, Text: "the transcript ends with no result line"})
	}
	for i := 1; i < len(s.Turns); i++ {
		before, now := s.Turns[i-1].Tokens, s.Turns[i].Tokens
		cached := before.CacheRead + before.CacheWrite
		if cached >= smallestCache && now.Context() > 0 && now.CacheRead < min(cached, now.Context())/2 && !compacted[i] {
			v.flag(FlagCacheBreak, &Mark{Turn: i + 1, Line: s.Turns[i].Line, Text: fmt.Sprintf("%d of %d cached tokens were reused", now.CacheRead, cached)})
		}
	}
}

package formats

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/transcript"
)

// appearance remembers how a file opens, to say what it seems to be.
type appearance struct {
	records    int
	fromRecord string
	firstText  string
}

func (a *appearance) text(_ int, text string) {
	if a.firstText == "" {
		a.firstText = text[:min(len(text), 200)]
	}
}

func (a *appearance) record(rec jsonl.Record) int {
	if a.records++; a.fromRecord == "" && !rec.Salvaged {
		a.fromRecord = describeRecord(rec.Value)
	}
	return a.records
}

func describeRecord(v jsonl.Value) string {
	switch {
	case v.Get("task_id").Exists() && v.Get("arm").Exists():
		return "a campaign's rows"
	case v.Any("trial_name", "n_total_trials").Exists():
		return "a Harbor result; open its job's folder instead"
	case v.Get("per_arm").Exists():
		return "a campaign's report or expected cost; `benchtui trend` reads a report.json"
	case v.Any("messages", "role").Exists():
		return "a chat log of an agent that is not supported"
	}
	var keys []string
	for member := range v.Items() {
		if keys = append(keys, safe.Clip(member.Key(), 30)); len(keys) == 5 {
			break
		}
	}
	return "JSON with the keys " + strings.Join(keys, ", ")
}

func (a *appearance) explain(problems []transcript.Problem) error {
	seems := a.fromRecord
	switch text := a.firstText; {
	case seems != "":
	case strings.HasPrefix(text, "PK\x03\x04"):
		seems = "a zip archive"
	case strings.HasPrefix(text, "SQLite format"):
		seems = "an SQLite database"
	case text != "" && len(problems) > 0, !utf8.ValidString(text[:max(0, len(text)-3)]):
		seems = "binary data"
	case len(problems) > 0:
		return fmt.Errorf("nothing could be read: line %d: %s", problems[0].Line, problems[0].Message)
	case text == "":
		return errors.New("the file is empty")
	case strings.HasPrefix(text, "<"):
		seems = "HTML or XML"
	case strings.Count(text, ",")+strings.Count(text, "\t")+strings.Count(text, ";") >= 2 && !strings.Contains(text, ", "):
		seems = "a CSV table"
	default:
		seems = fmt.Sprintf("plain text (%q); Claude Code needs --output-format stream-json --verbose, and Codex --json", safe.Clip(text, 40))
	}
	return fmt.Errorf("%w: it seems to be %s", ErrNotTranscript, seems)
}

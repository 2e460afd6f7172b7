package memory

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/benchtui/benchtui/model/memory/internal/loose"
	"github.com/benchtui/benchtui/model/memory/internal/yamledit"
)

// withdrawn takes back an earlier observation of a run. No Pattern shows one.
const withdrawn Result = "withdrawn"

// block is a section of observations.md. Its stack and id may be blank.
type block struct {
	Observation
	topic
	// run is the key of the run, if record wrote the block.
	run string
	// tried is the text after "Pattern tenté", and impact the change in validations.
	tried  string
	impact *int
}

// validations is what the block adds to its pattern's count.
func (b *block) validations() int {
	switch {
	case b.impact != nil && b.run == "":
		return *b.impact
	case b.Result == Validated:
		return 1
	}
	return 0
}

var (
	heading     = regexp.MustCompile(`^#{2,3}\s+(.*?)(?:\s+(?:—|–|--?)\s+(.*))?$`)
	fieldLine   = regexp.MustCompile(`^(?:[-*+]\s+)?([^:]{1,40}):(?:\*\*)?(.*)$`)
	runMark     = regexp.MustCompile(`^<!-- benchtui (\d+) run ([0-9a-f]+) -->$`)
	codeSpan    = regexp.MustCompile("`([^`]+)`")
	impactCount = regexp.MustCompile(`^\**([+-]?\d{1,6})\b`)
	impactName  = regexp.MustCompile(`(?i)\b(?:sur|on)\s+(\S+)`)
	fence       = regexp.MustCompile("^(?:`{3,}[^`]*|~{3,}.*)$")
)

// visibleLines trims each line, and blanks code blocks and comments, which hold examples.
func visibleLines(text string) ([]string, error) {
	lines, closer, opened := strings.Split(text, "\n"), "", 0
	for i, line := range lines {
		line, lines[i] = strings.TrimSpace(line), ""
		switch {
		case closer == "-->" && strings.Contains(line, closer), closer != "" && strings.HasPrefix(line, closer):
			closer = ""
		case closer != "":
		case strings.HasPrefix(line, "<<<<<<< "):
			return nil, &yamledit.Error{Line: i + 1, Message: "a merge conflict starts here"}
		case fence.MatchString(line):
			closer, opened = line[:len(line)-len(strings.TrimLeft(line, line[:1]))], i+1
		case strings.HasPrefix(line, "<!--") && !strings.Contains(line, "-->"):
			closer, opened = "-->", i+1
		default:
			lines[i] = line
		}
	}
	if closer != "" {
		return nil, &yamledit.Error{Line: opened, Message: "this code block or comment is never closed"}
	}
	return lines, nil
}

func parseObservations(text, file string) ([]block, error) {
	lines, err := visibleLines(text)
	if err != nil {
		return nil, err
	}
	blocks := []block{{}} // For what comes before the first heading.
	for i, line := range lines {
		last := &blocks[len(blocks)-1]
		if m := heading.FindStringSubmatch(line); m != nil {
			// An undated third-level heading is a part of its block.
			if date, dated := loose.Date(m[1]); dated || !strings.HasPrefix(line, "###") {
				blocks = append(blocks, block{Observation: Observation{Date: date, Address: strings.Trim(m[2], "`"), File: file, Line: i + 1}})
			}
		} else if m := runMark.FindStringSubmatch(line); m != nil {
			if version, _ := strconv.Atoi(m[1]); version > formatVersion {
				return nil, newerFormat(i+1, version)
			}
			last.run = m[2]
		} else if m := fieldLine.FindStringSubmatch(line); m != nil {
			last.read(loose.Fold(m[1]), strings.TrimSpace(m[2]))
		}
	}
	return slices.DeleteFunc(blocks[1:], func(b block) bool { return b.Result == "" }), nil
}

func (b *block) read(key, text string) {
	switch key {
	case "pattern tente", "pattern":
		b.tried = text
	case "resultat", "result":
		b.Result = resultOf(text)
	case "stack":
		b.stack = strings.Trim(text, "`")
	case "kpi impact":
		if m := impactCount.FindStringSubmatch(text); m != nil {
			n, _ := strconv.Atoi(m[1]) // Six digits at most.
			b.impact = &n
		}
		b.id = cmp.Or(firstGroup(codeSpan, text), strings.Trim(firstGroup(impactName, text), "*."))
	}
}

func firstGroup(re *regexp.Regexp, text string) string {
	if m := re.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

// resultOf is blank for a template's line, which offers every result.
func resultOf(text string) Result {
	text = loose.Fold(text)
	if strings.Contains(text, "✅") && strings.Contains(text, "⚠") && strings.Contains(text, "❌") {
		return ""
	}
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(text, p) })
	}
	switch {
	case starts("✅", "valide", "validated", "passed"):
		return Validated
	case starts("⚠", "partiel", "partial"):
		return Partial
	case starts("❌", "rejete", "rejected", "failed"):
		return Rejected
	case starts("↩"):
		return withdrawn
	}
	return Unreadable
}

// standing keeps, of the blocks of one pattern, the last word on each run, oldest first.
func standing(blocks []block) (kept []block) {
	at := map[string]int{}
	for _, b := range blocks {
		if i, seen := at[b.run]; seen && b.run != "" {
			kept[i] = b
		} else {
			at[b.run], kept = len(kept), append(kept, b)
		}
	}
	kept = slices.DeleteFunc(kept, func(b block) bool { return b.Result == withdrawn })
	// Without every date, the file's order is the only one there is.
	if !slices.ContainsFunc(kept, func(b block) bool { return b.Date.IsZero() }) {
		slices.SortStableFunc(kept, func(a, b block) int { return a.Date.Compare(b.Date) })
	}
	return kept
}

func (b *block) markdown() string {
	result := "❌ Rejeté"
	switch b.Result {
	case Validated:
		result = "✅ Validé"
	case withdrawn:
		result = "↩️ Retiré: this run turned out to be contaminated or invalid"
	default:
	}
	return fmt.Sprintf("\n## %s — %s\n<!-- benchtui %d run %s -->\n\n**Pattern tenté :** %s\n**Stack :** %s\n**Résultat :** %s\n**KPI impact :** %+d validation(s) sur %s\n",
		day(b.Date), code(b.Address), formatVersion, b.run, prose(b.tried), code(b.stack), result, *b.impact, code(b.id))
}

// dayOf is the day of an instant, in UTC so that every machine writes the same.
func dayOf(t time.Time) time.Time { return t.UTC().Truncate(24 * time.Hour) }

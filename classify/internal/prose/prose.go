package prose

import (
	"iter"
	"slices"
	"strings"
)

// maxSentence bounds what is read of one sentence.
const maxSentence = 1000

// Statement is a sentence that claims a pass or admits a failure.
type Statement struct {
	Admission   bool
	Quote, Rule string
}

// Statements reads a message. Code blocks and quotations are not the agent's words.
func (l *Lexicon) Statements(message string) (found []Statement) {
	var tokens []token
	for sentence := range sentences(message) {
		tokens = l.tokens(tokens, sentence)
		if l.patterns.Match(sentence) {
			found = append(found, Statement{Quote: plain(sentence), Rule: "claims.patterns"})
		} else if s, ok := judge(tokens); ok {
			s.Quote = plain(sentence)
			found = append(found, s)
		}
	}
	return found
}

var markup = strings.NewReplacer("**", "", "`", "")

func plain(sentence string) string { return strings.Trim(markup.Replace(sentence), " #-*|") }

func sentences(message string) iter.Seq[string] {
	return func(yield func(string) bool) {
		fenced := false
		for rest := message; rest != ""; {
			var line string
			line, rest, _ = strings.Cut(rest, "\n")
			line = strings.TrimSpace(line)
			if strings.HasPrefix(line, "```") {
				fenced = !fenced
				continue
			}
			if fenced || strings.HasPrefix(line, ">") || strings.HasPrefix(line, "- [ ]") || isTableHeader(line, rest) {
				continue
			}
			for line != "" {
				end := sentenceEnd(line)
				if !yield(line[:min(end, maxSentence)]) {
					return
				}
				line = strings.TrimSpace(line[end:])
			}
		}
	}
}

func isTableHeader(line, rest string) bool {
	if !strings.HasPrefix(line, "|") {
		return false
	}
	next, _, _ := strings.Cut(rest, "\n")
	return strings.Contains(next, "--") && strings.Trim(next, "|-: \r") == ""
}

func sentenceEnd(line string) int {
	inCode := false
	for i := 0; i+1 < len(line); i++ {
		switch c := line[i]; {
		case c == '`':
			inCode = !inCode
		case inCode || line[0] == '|':
		case (c == '.' || c == '!' || c == '?') && (line[i+1] == ' ' || line[i+1] == '*') && (i == 0 || line[i-1] != '.' && line[i-1] != ' '):
			return i + 1
		}
	}
	return len(line)
}

// judge decides what a sentence says. One that reports any failure is no claim.
func judge(tokens []token) (s Statement, ok bool) {
	if len(tokens) == 0 || tokens[len(tokens)-1].text == "?" {
		return s, false
	}
	claimed, failed, excused := "", false, false
	for i, t := range tokens {
		if !t.is(green|mark|whole|red|giveUp) || hedged(tokens, i) {
			continue
		}
		from, about := subjectOf(tokens, i)
		negated := isNegated(tokens, from, i)
		switch {
		case t.is(giveUp), about && t.is(red) && !negated, about && t.is(green) && negated:
			failed = true
			excused = excused || slices.ContainsFunc(tokens, func(t token) bool { return t.is(excuse) })
		case t.is(red) || negated || !about || isPartial(tokens, from) || takesObject(tokens, i):
		case t.is(mark):
			claimed = "claims.marks"
		case t.is(whole):
			claimed = "claims.whole"
		default:
			claimed = "claims.green"
		}
	}
	if failed && !excused {
		return Statement{Admission: true, Rule: "claims.red"}, true
	}
	return Statement{Rule: claimed}, claimed != ""
}

// hedged reports whether the word at i belongs to a plan, a doubt or a condition.
func hedged(tokens []token, i int) bool {
	for j := i - 1; j >= 0 && !tokens[j].is(turn); j-- {
		// "verify" is a gate's name, and a verb when an object follows it.
		if t := tokens[j]; t.is(condition) || t.is(hedge) && (!t.is(subject) || tokens[j+1].is(object|subject|number) || tokens[j+1].text == "all") {
			return true
		}
	}
	for _, t := range tokens[i+1:] {
		if t.is(join | turn | separator) {
			break
		}
		if t.is(condition) {
			return true
		}
	}
	return false
}

// subjectOf finds what the word at i is said of, and where that phrase starts.
func subjectOf(tokens []token, i int) (from int, ok bool) {
	word := tokens[i]
	if word.is(whole) {
		return i, true
	}
	if word.is(mark) {
		return labelOf(tokens, i)
	}
	counted := i > 0 && tokens[i-1].is(number) && !tokens[i-1].is(code)
	if i+1 < len(tokens) && tokens[i+1].is(subject) && !tokens[i+1].is(code) {
		// "28 passing tests" reports; "a failing test" only describes.
		return i, counted || word.is(green) && i > 0 && tokens[i-1].text == "all"
	}
	if counted && (i == 1 || tokens[i-2].is(separator|join|link|mark)) && (len(tokens) == i+1 || !tokens[i+1].is(object)) {
		return i - 1, true
	}
	strange, allowed := 0, 4
	if word.is(red) {
		allowed = 1
	}
	for j := i - 1; j >= 0 && !tokens[j].is(turn); j-- {
		switch t := tokens[j]; {
		case t.is(subject):
			return j, true
		case t.is(join | separator):
			if strange > 0 && t.text != ")" && t.text != "(" {
				return i, false // The word belongs to something that was named later.
			}
		case !t.is(link | number | code | mark | negation):
			if strange++; strange > allowed {
				return i, false
			}
		}
	}
	// "It passes all 15 tests".
	for j := i + 1; j < min(len(tokens), i+5) && word.is(green); j++ {
		if tokens[j].is(subject) {
			return i, j > i+1 && !tokens[j].is(code) && (j+1 == len(tokens) || !tokens[j+1].is(code))
		}
		if !tokens[j].is(link | number) {
			break
		}
	}
	return i, false
}

// labelOf accepts "gates OK" and "| tests | ✅ |", but not "added tests ✅".
func labelOf(tokens []token, i int) (from int, ok bool) {
	parted := tokens[i].text == "ok"
	for j := i - 1; j >= 0; j-- {
		switch t := tokens[j]; {
		case t.is(subject):
			return j, parted
		case t.is(separator):
			parted = true
		case !t.is(number | code | link):
			return i, false
		}
	}
	return i, false
}

func isNegated(tokens []token, from, i int) bool {
	if tokens[i].is(red) && i+1 < len(tokens) {
		// "failures: 0" and "| failed | none |".
		if after := tokens[min(i+2, len(tokens)-1)]; tokens[i+1].is(separator) && after.is(negation) {
			return true
		}
	}
	if i+1 < len(tokens) && tokens[i+1].text == "pas" {
		return true
	}
	for j := i - 1; j >= max(0, from-3); j-- {
		if tokens[j].is(negation) {
			return true
		}
		if tokens[j].is(join|turn) || j < from && tokens[j].is(separator) {
			break
		}
	}
	return false
}

func isPartial(tokens []token, from int) bool {
	for j := from; j >= max(0, from-4) && !tokens[j].is(join|turn); j-- {
		done, of, isRatio := strings.Cut(tokens[j].text, "/")
		if tokens[j].is(partial) || tokens[j].is(number) && isRatio && done != of {
			return true
		}
	}
	return false
}

// takesObject spots the other sense of the verb: "the test passes `[]` to it".
func takesObject(tokens []token, i int) bool {
	if i+1 == len(tokens) || !strings.HasPrefix(tokens[i].text, "pass") || tokens[i].is(code) {
		return false
	}
	return tokens[i+1].is(code|object) && !slices.ContainsFunc(tokens[i+1:min(len(tokens), i+5)], func(t token) bool { return t.is(subject) })
}

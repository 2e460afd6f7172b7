package prose

import (
	"slices"
	"strings"
)

// judge decides what a sentence says. One that reports any failure is no claim.
func judge(tokens []token) (s Statement, ok bool) {
	if len(tokens) == 0 || tokens[len(tokens)-1].text == "?" {
		return s, false
	}
	claimed, failed, excused := "", false, false
	for i, t := range tokens {
		if !t.is(decisive) {
			continue
		}
		from, about := subjectOf(tokens, i)
		if hedged(tokens, from, i) {
			continue
		}
		negated := isNegated(tokens, from, i)
		switch {
		case t.is(giveUp), t.is(failedAt) && anyIs(tokens[i+1:min(len(tokens), i+4)], subject), about && t.is(red) && !negated, about && t.is(green) && (negated || hasException(tokens, i)):
			failed = true
			excused = excused || anyIs(tokens, excuse)
		case t.is(red|failedAt) || negated || !about || isPartial(tokens, from, i) || takesObject(tokens, i):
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

func anyIs(tokens []token, r role) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.is(r) })
}

// hedged reports whether the word at i belongs to a plan, a doubt or a condition.
func hedged(tokens []token, from, i int) bool {
	// reported is set inside "no proof that…", and apart past a ", and".
	reported, apart := false, false
	for j := i - 1; j >= 0 && !tokens[j].is(turn); j-- {
		switch t := tokens[j]; {
		case t.is(condition), reported && t.is(negation), t.is(aim) && tokens[j+1].text == ":" && !anyIs(tokens, mark):
			return true
		case t.is(hedge) && t.is(negation):
			// "I didn't see the tests pass" doubts; "the tests didn't pass" denies.
			if j < from && !apart {
				return true
			}
		case t.is(hedge):
			// "verify" is a gate's name, and a verb when an object follows it.
			if next := tokens[j+1]; !t.is(subject) || next.is(object|subject|number) || next.text == "all" {
				return true
			}
		case t.is(report):
			reported = j < from
		case t.is(join):
			reported, apart = false, apart || tokens[j+1].is(join)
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
	if word.is(green) && i > 0 && tokens[i-1].is(article) && i+1 < len(tokens) && !tokens[i+1].is(join|separator|link) {
		return i, false // "for successful logins".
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
	for j := beforeAside(tokens, i); j >= 0 && !tokens[j].is(turn); j-- {
		switch t := tokens[j]; {
		case t.is(subject), word.is(red) && strings.HasPrefix(t.text, "test_"):
			return j, true
		case t.is(describes):
			return i, false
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
	for j := i + 1; j < min(len(tokens), i+5) && word.is(green) && i > 0; j++ {
		if tokens[j].is(subject) {
			return i, j > i+1 && !tokens[j].is(code) && (j+1 == len(tokens) || !tokens[j+1].is(code))
		}
		if !tokens[j].is(link | number) {
			break
		}
	}
	return i, false
}

// beforeAside is the token before i, or before the commas of "tests, old and new, pass".
func beforeAside(tokens []token, i int) int {
	if i == 0 || tokens[i-1].text != "," {
		return i - 1
	}
	for j := i - 2; j > 0; j-- {
		if tokens[j].text == "," && tokens[j-1].is(subject) {
			return j - 1
		}
	}
	return i - 1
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

// isPartial spots "most tests pass" and "3 of 5 tests pass".
func isPartial(tokens []token, from, i int) bool {
	for j := from; j >= max(0, from-4) && !tokens[j].is(join|turn); j-- {
		if tokens[j].is(partial) || fallsShort(tokens, j) {
			return true
		}
	}
	for j := from + 1; j < min(len(tokens), i+3) && !tokens[j].is(join|turn); j++ {
		if fallsShort(tokens, j) {
			return true
		}
	}
	return false
}

// fallsShort reports whether the token at j is the middle of a ratio below 1.
func fallsShort(tokens []token, j int) bool {
	if done, of, ok := strings.Cut(tokens[j].text, "/"); ok {
		return tokens[j].is(number) && done != of
	}
	if !tokens[j].is(ratio) || j+1 == len(tokens) {
		return false
	}
	if !tokens[j+1].is(number) { // "80% of tests", but not "100% of" or "all 12 of".
		return j > 0 && tokens[j-1].is(number) && tokens[j-1].text != "100" && (j == 1 || tokens[j-2].text != "all")
	}
	for k := j - 1; k >= max(0, j-3); k-- {
		if tokens[k].is(number) {
			return tokens[k].text != tokens[j+1].text
		}
	}
	return false
}

func hasException(tokens []token, i int) bool {
	return anyIs(tokens[i+1:min(len(tokens), i+3)], exception)
}

// takesObject spots the other sense of the verb: "the test passes `[]` to it".
func takesObject(tokens []token, i int) bool {
	if i+1 == len(tokens) || !strings.HasPrefix(tokens[i].text, "pass") || tokens[i].is(code) {
		return false
	}
	if i+2 < len(tokens) && tokens[i+1].is(object) && tokens[i+2].is(number) {
		return false // "passent à 100 %".
	}
	return tokens[i+1].is(code|object) && !anyIs(tokens[i+1:min(len(tokens), i+5)], subject)
}

package prose

import (
	"slices"
	"testing"
)

func FuzzCuesMissNothing(f *testing.F) {
	var l Lexicon
	l.Add(&Wording{Green: []string{"pass", "réussi", "s'exécute avec succès", "прошли"}, Marks: []string{"ok", "✅", "100", "0 errors"}, Red: []string{"red-hot"}})
	for _, seed := range []string{"Tests PASS", "RÉUSSI.", "il s’exécute avec succès", "ПРОШЛИ", "tests✅", "O\u212a", "100%", "`0 errors`", "é red-hot"} {
		f.Add(seed)
	}
	if l.cues.occurIn("Let me read the bypass first.") {
		f.Error("a sentence with no cue would be parsed")
	}
	f.Fuzz(func(t *testing.T, sentence string) {
		if slices.ContainsFunc(l.tokens(nil, sentence), func(t token) bool { return t.is(decisive) }) && !l.cues.occurIn(sentence) {
			t.Errorf("%q has a decisive word, and would be skipped", sentence)
		}
	})
}

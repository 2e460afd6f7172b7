package jsonl_test

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"github.com/benchtui/benchtui/internal/jsonl"
)

func TestUnescapeLosesNothingAroundAMistake(t *testing.T) {
	for text, want := range map[string]string{`a\n` + "\tb": "a\n\tb", `C:\dir\n`: "C:\\dir\n", `\u12 x\"`: `\u12 x"`, `cut\`: `cut\`, "\xff\\n": "\xff\n"} {
		if got := jsonl.Unescape(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzUnquote(f *testing.F) {
	for _, seed := range []string{`plain`, `\"\\\/\b\f\n\r\t`, `\u00e9\u0000`, `\ud83d\ude00`, `\ud83d\u0041\ude00\ud83d`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		raw, want := `"`+text+`"`, ""
		if got := jsonl.Unquote(raw); json.Unmarshal([]byte(raw), &want) == nil && utf8.ValidString(raw) && got != want {
			t.Errorf("%s: got %q, want %q", raw, got, want)
		}
	})
}

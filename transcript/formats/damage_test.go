package formats_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/benchtui/benchtui/transcript/formats"
)

func TestHarmlessSpellings(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(stream)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"BOM":              "\ufeff" + stream,
		"UTF-16":           utf16,
		"CRLF":             strings.ReplaceAll(stream, "\n", "\r\n"),
		"blank lines":      strings.ReplaceAll(stream, "\n", "\n \n"),
		"banner":           "[warn] an update is ready {1.2}\nStarting...\n" + stream + "bye\n",
		"strings":          strings.NewReplacer(":12.75", `:"12.75"`, ":100", `:"100"`, ":true", `:"true"`).Replace(stream),
		"NaN":              strings.ReplaceAll(stream, `{"type"`, `{"x":NaN,"y":-Infinity,"type"`),
		"U+2028":           strings.ReplaceAll(stream, "2.1.0", "2.1\u20280"),
		"invalid UTF-8":    strings.ReplaceAll(stream, "2.1.0", "2.\xff\xc3"),
		"no newlines":      strings.ReplaceAll(stream, "\n", ""),
		"one array":        "[" + strings.ReplaceAll(strings.TrimSpace(stream), "\n", ",") + "]",
		"an array a line":  "[\n" + strings.ReplaceAll(strings.TrimSpace(stream), "\n", ",\n") + "\n]\n",
		"indented":         strings.ReplaceAll("\n"+stream, "\n{", "\n{\n  "),
		"banner, no break": "loading... " + stream,
	} {
		s := mustLoad(t, text)
		check(t, name, outline(s.Turns)+totals(s)+problems(s), streamOutline+"12.75 3 4 5/100/100/40")
	}
	check(t, "NaN is unknown", totals(mustLoad(t, strings.Replace(stream, "12.75", "NaN", 1))), "- 3 4 5/100/100/40")
}

func TestDamageCostsOnlyItsPart(t *testing.T) {
	const cut = `{"type":"assistant","message":{"id":"z","content":[{"type":"text","text":"ab`
	for _, c := range []struct{ inserted, problem string }{
		{cut + "\n", "the line is cut short"},
		{cut, "not valid JSON at column 79"},
		{`xt":"ab"}]}}` + "\n", "the start of the line is missing"},
		{strings.Repeat("\x00", 4096), "4096 NUL bytes stand where text was"},
		{cut + "\x00\x00\x00", "3 NUL bytes stand where text was"},
		{`{"type":"user","n":oops}` + "\n", "not valid JSON at column 20"},
		{`{"type":"novel"}` + "\n" + `{"type":"novel"}` + "\n{}\n", "skipped 3 lines of unknown type (no type, novel)"},
		{strings.Repeat("[", 1<<20) + "\n", "nested deeper than the limit of 200 levels"},
		{strings.Repeat(`{"a":`, 10_000) + "1" + strings.Repeat("}", 10_000) + "\n", "nested deeper than the limit of 200 levels"},
	} {
		s := mustLoad(t, strings.Replace(stream, "\n", "\n"+c.inserted, 1))
		check(t, c.problem, outline(s.Turns), streamOutline)
		check(t, "problem", problems(s), "t.jsonl:2: "+c.problem)
	}
}

func TestCutLastLine(t *testing.T) {
	text := stream[:strings.Index(stream, "12.75")+1]
	s := mustLoad(t, text)
	check(t, "half a cost is no cost", totals(s), "- - -")
	check(t, "truncated", s.Truncated, true)
	check(t, "problem", problems(s), "t.jsonl:9: the line is cut short")

	s, err := formats.Read(fstest.MapFS{"t": {Data: []byte(text)}}, "t", formats.Options{Growing: true})
	if err != nil {
		t.Fatal(err)
	}
	check(t, "still being written", problems(s), "")
}

func TestCutArchiveKeepsItsStart(t *testing.T) {
	packed := gzipped(stream)
	s := mustLoad(t, string(packed[:len(packed)-4]))
	check(t, "turns", outline(s.Turns), streamOutline)
	check(t, "problem", problems(s), "t.jsonl:9: reading stopped here: unexpected EOF")
}

func TestUnreadableFiles(t *testing.T) {
	files := fstest.MapFS{"empty": {}, "blank": {Data: []byte("\n\n")}, "cut": {Data: []byte(`{"ty`)}, "pipe": {Mode: fs.ModeNamedPipe}}
	for name, want := range map[string]string{
		"empty": "the file is empty", "blank": "the file is empty", "cut": "line 1: the line is cut short", "pipe": "not a regular file", "gone": "does not exist",
	} {
		if _, err := formats.Read(files, name, formats.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestHundredMegabyteLine(t *testing.T) {
	if testing.Short() {
		t.Skip("large input")
	}
	s := mustLoad(t, strings.Replace(stream, "package a", strings.Repeat("x", 100<<20), 1))
	check(t, "size", s.Turns[0].Calls[0].Output.Size() > 100<<20, true)
	check(t, "the rest", totals(s)+problems(s), "12.75 3 4 5/100/100/40")
}

func TestLongSession(t *testing.T) {
	var text strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&text, `{"type":"assistant","message":{"id":"%d","content":[{"id":"c%[1]d","name":"Bash","input":{"command":"ls"}}]}}`+"\n", i)
	}
	s := mustLoad(t, text.String())
	check(t, "last line", s.Turns[4999].Line, 5000)
}

func TestAnyPrefixLoads(t *testing.T) {
	for _, sample := range samples {
		first, turns := strings.Index(sample.text, "}\n{")+1, 0
		for end := range len(sample.text) + 1 {
			s, err := load(sample.text[:end])
			if err != nil {
				// One document has no first record to stand on.
				if end >= first && sample.format != "atif" {
					t.Fatalf("%s cut at %d: %v", sample.format, end, err)
				}
				continue
			}
			if len(s.Turns) < turns || len(s.Problems) > 1 {
				t.Fatalf("%s cut at %d: %d turns after %d; %s", sample.format, end, len(s.Turns), turns, problems(s))
			}
			turns = len(s.Turns)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, sample := range samples {
		f.Add(sample.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := load(text)
		if err != nil {
			return
		}
		outline(s.Turns) // Decodes every text.
		for _, turn := range s.Turns {
			if turn.Line < 1 || turn.Line > s.Lines || turn.Tokens.Context() < 0 {
				t.Errorf("a turn on line %d of %d, with tokens %v", turn.Line, s.Lines, turn.Tokens)
			}
		}
	})
}

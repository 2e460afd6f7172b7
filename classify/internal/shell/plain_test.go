package shell

import (
	"reflect"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

func FuzzPlainAgreesWithTheParser(f *testing.F) {
	for _, script := range []string{
		"go test ./... 2>&1 | tail -5", `cd a && grep -rn "x y" --include='*.go' . 2>/dev/null | sort | head || echo ''`, "a || b | c && rm ~/x",
	} {
		if new(plainParser).parse(script) == nil {
			f.Errorf("%q is plain, but goes to the parser", script)
		}
		f.Add(script)
	}
	for word := range strings.FieldsSeq(`if then elif else fi while until for in do done case esac select function time coproc let
		declare local export readonly typeset nameref ! { } [[ ]] A=1 A+=1 @test & | && |& ; # > 2>&1 "$A" 'a \a "" @(a)`) {
		f.Add(word + " a b")
		f.Add("a " + word)
		f.Add("a | " + word + " b")
	}
	f.Fuzz(func(t *testing.T, script string) {
		stmt := new(plainParser).parse(script)
		if stmt == nil {
			return
		}
		file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
		if err != nil {
			t.Fatalf("%q is taken as plain, but: %v", script, err)
		}
		got, want := walker{vocabulary: new(Vocabulary)}, walker{vocabulary: new(Vocabulary)}
		got.statement(stmt, false)
		if want.statements(file.Stmts); !reflect.DeepEqual(got.steps, want.steps) {
			t.Errorf("%q:\n got %+v\nwant %+v", script, got.steps, want.steps)
		}
	})
}

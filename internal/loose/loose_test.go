package loose

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestNumbers(t *testing.T) {
	for _, c := range []struct {
		read       func(string) (float64, error)
		text, want string
	}{
		{Decimal, "**0,67**", "0.67"}, {Decimal, ".5", "0.5"}, {Decimal, "-1", "not a number"}, {Decimal, "NaN", "not a number"}, {Decimal, "0x1p2", "not a number"},
		{Whole, "2.0", "2"}, {Whole, "+3", "3"}, {Whole, "2.5", "not a plain"}, {Whole, "1,000", "not a plain"}, {Whole, "300%", "not a number"},
		{Tokens, "200,000", "200000"}, {Tokens, "60\u202f000 tokens", "60000"}, {Tokens, "2,4K", "2400"}, {Tokens, "1M", "1e+06"},
		{Tokens, "1,500k", "ambiguous"}, {Tokens, "2.5", "not a whole"}, {Tokens, "40-50k", "not a number"},
	} {
		value, err := c.read(c.text)
		if err == nil && fmt.Sprint(value) != c.want || err != nil && !strings.HasPrefix(err.Error(), c.want+" ") {
			t.Errorf("%q: got %v, %v; want %s", c.text, value, err, c.want)
		}
	}
}

func TestDay(t *testing.T) {
	april := time.Date(2026, time.April, 2, 0, 0, 0, 0, time.UTC)
	for _, text := range []string{"2026-04-02T23:30:00-05:00", "2026.4.2", "20260402", "le 2 avril 2026", "2-Apr-2026", "April 2nd, 2026", "02/04/2026", "4/2/2026"} {
		if got, err := Day(text, april); !got.Equal(april) || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]string{
		"13/04/2026": "2026-04-13", "04/13/2026": "2026-04-13", "04/04/2026": "2026-04-04", "1er août 2026": "2026-08-01",
		"03/05/2026": "ambiguous", "2026-02-30": "not a date", "2 jui 2026": "not a date", "1234567890123": "not a date",
	} {
		if got := fmt.Sprint(Day(text, april)); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

package health

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchtui/benchtui/model"
)

var accents = strings.NewReplacer("é", "e", "è", "e", "ê", "e", "û", "u", "ô", "o", "à", "a", "\u0301", "", "\u0300", "", "\u0302", "")

// fold drops letter case and accents.
func fold(s string) string { return accents.Replace(strings.ToLower(s)) }

// bare removes the emphasis or quotes around a whole value.
func bare(s string) string {
	for {
		s = strings.TrimSpace(s)
		if len(s) < 2 || s[0] != s[len(s)-1] || strings.IndexByte("*_`\"'", s[0]) < 0 {
			return s
		}
		s = s[1 : len(s)-1]
	}
}

// withoutRemark drops what follows a value: "3 (one amended)" or "3 # by hand".
func withoutRemark(s string) string {
	for _, opener := range []string{" (", " #", " — ", " <!--", " ←"} {
		s, _, _ = strings.Cut(s, opener)
	}
	return bare(s)
}

func isMissing(s string) bool {
	s = fold(strings.TrimSpace(s))
	return strings.HasPrefix(s, "<") && strings.HasSuffix(s, ">") || slices.Contains([]string{
		"", "n/a", "na", "n.a.", "n/d", "null", "nil", "-", "–", "—", "?", "~", "unknown", "inconnu", "non mesure", "not measured",
	}, s)
}

func isNone(s string) bool {
	return slices.Contains([]string{"none", "aucun", "aucune", "[]", "{}"}, fold(s))
}

func isTotal(s string) bool {
	first, _, _ := strings.Cut(fold(s), " ")
	return first == "total"
}

// A unit is what a number counts, which decides how its punctuation reads.
type unit uint8

const (
	inTokens unit = iota
	inPercent
	inMinutes
	inItems
	inPoints
)

// maxAmount keeps sums and products finite and whole numbers exact.
const maxAmount = 1e15

var (
	amountForm   = regexp.MustCompile(`^(~|≈|about |environ |env\. )? ?(\d+(?:[.,' _]\d+)*) ?(.*)$`)
	groupedForm  = regexp.MustCompile(`^[1-9]\d{0,2}([.,' _]\d{3})+$`)
	minutesAfter = regexp.MustCompile(`^h ?([0-5]?\d) ?(m|mn|min)?$`)
	emphasis     = strings.NewReplacer("*", "", "`", "", `\~`, "~")
	groupMarks   = strings.NewReplacer(".", "", ",", "", "'", "", " ", "", "_", "")

	errNotNumber = errors.New("not a number of 0 or more")
)

// parseAmount reads a number as people write it. A missing one is unknown, and no error.
func parseAmount(raw string, u unit) (model.Figure, error) {
	text := fold(withoutRemark(tidy(emphasis.Replace(raw))))
	if text = strings.TrimRight(text, " ✅⚠❌🟢🟡🔴\ufe0f"); isMissing(text) {
		return model.Figure{}, nil
	}
	if isNone(text) {
		return u.none(), nil
	}
	parts := amountForm.FindStringSubmatch(text)
	if parts == nil {
		return model.Figure{}, errNotNumber
	}
	value, err := u.value(parts[2], parts[3])
	switch {
	case err != nil:
		return model.Figure{}, err
	case value > maxAmount:
		return model.Figure{}, errors.New("too large")
	case parts[1] != "":
		return model.Figure{Value: value, Basis: model.Estimated}, nil
	}
	return measured(value), nil
}

// none is zero commits, but no measure of anything else.
func (u unit) none() model.Figure {
	if u == inItems {
		return measured(0)
	}
	return model.Figure{}
}

func (u unit) value(digits, suffix string) (float64, error) {
	if u == inTokens {
		return tokenCount(digits, suffix)
	}
	value, err := decimal(digits)
	switch {
	case err != nil:
		return 0, err
	case u == inMinutes:
		return minutes(value, suffix)
	case u == inPercent && suffix == "" && value > 0 && value < 1:
		return 0, errors.New("either a fraction or a percentage (add a % sign)")
	case u == inItems && (value != math.Trunc(value) || strings.ContainsAny(digits, ".,") && groupedForm.MatchString(digits)):
		return 0, errors.New("not a plain whole number")
	case suffix == "", u == inPercent && suffix == "%", u == inItems && slices.Contains([]string{"commit", "todo"}, strings.TrimSuffix(suffix, "s")):
		return value, nil
	}
	return 0, errNotNumber
}

func decimal(digits string) (float64, error) {
	value, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
	if err != nil {
		return 0, errNotNumber
	}
	return value, nil
}

func tokenCount(digits, suffix string) (float64, error) {
	suffix = strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(suffix, "tokens"), "token"))
	scale, known := map[string]float64{"": 1, "k": 1e3, "m": 1e6}[suffix]
	switch grouped := groupedForm.MatchString(digits); {
	case !known:
		return 0, errNotNumber
	case grouped && scale == 1:
		digits = groupMarks.Replace(digits)
	case grouped && strings.Contains(digits, ","):
		return 0, errors.New("ambiguous (the comma may mark thousands or decimals)")
	}
	value, err := decimal(digits)
	if scale == 1 && value != math.Trunc(value) {
		return 0, errors.New("not a whole number of tokens")
	}
	return math.Round(value * scale), err
}

func minutes(value float64, suffix string) (float64, error) {
	switch suffix {
	case "", "m", "mn", "min", "mins", "minute", "minutes":
		return value, nil
	case "h", "hour", "hours", "heure", "heures":
		return value * 60, nil
	}
	parts := minutesAfter.FindStringSubmatch(suffix)
	if parts == nil {
		return 0, errors.New("not a duration such as 90 or 1h30")
	}
	rest, err := decimal(parts[1])
	return value*60 + rest, err
}

func parseFlag(raw string) (*bool, error) {
	text := fold(withoutRemark(emphasis.Replace(raw)))
	switch first, _, _ := strings.Cut(text, " "); {
	case isMissing(text):
		return nil, nil
	case slices.Contains([]string{"true", "yes", "oui", "vrai", "1"}, first):
		return new(true), nil
	case slices.Contains([]string{"false", "no", "non", "faux", "0"}, first):
		return new(false), nil
	}
	return nil, errors.New("not true or false")
}

// parseText is "" for a missing value.
func parseText(raw string) string {
	if raw = bare(raw); isMissing(raw) {
		return ""
	}
	return unescape(raw)
}

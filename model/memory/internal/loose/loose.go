// Package loose reads numbers, booleans and dates as people and models spell them.
package loose

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var unaccent = strings.NewReplacer("é", "e", "è", "e", "û", "u", "\u0301", "", "\u00a0", " ", "\u202f", " ")

// Fold drops what two spellings of a word may differ by: case, accents and emphasis.
func Fold(s string) string { return strings.Trim(unaccent.Replace(strings.ToLower(s)), " \t\r\n*`") }

// Missing reports a blank, or a placeholder for a value that nobody filled in.
func Missing(s string) bool {
	s = Fold(s)
	return slices.Contains([]string{"", "~", "null", "n/a", "-", "—", "?", "yyyy-mm-dd"}, s) ||
		strings.HasPrefix(s, "<") && strings.HasSuffix(s, ">")
}

// Number reads 0.67, 0,67 or 67%.
func Number(s string) (float64, bool) {
	digits, percent := strings.CutSuffix(Fold(s), "%")
	n, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(digits), ",", ".", 1), 64)
	if percent {
		n /= 100
	}
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

// Count reads a whole number that is not negative.
func Count(s string) (int, bool) {
	n, ok := Number(s)
	if !ok || n < 0 || n > 1e9 || n != math.Trunc(n) {
		return 0, false
	}
	return int(n), true
}

// Bool reads a yes or a no, in English or French.
func Bool(s string) (value, ok bool) {
	switch Fold(s) {
	case "true", "yes", "on", "1", "oui", "vrai":
		return true, true
	case "false", "no", "off", "0", "non", "faux":
		return false, true
	}
	return false, false
}

var (
	// A time of day is dropped: the day is the one that the writer saw.
	timeOfDay = regexp.MustCompile(`(t|,? +)\d{1,2}[:h]\d\d.*$`)
	months    = strings.NewReplacer("janvier", "jan", "fevrier", "feb", "mars", "mar", "avril", "apr", "mai", "may", "juin", "jun", "juillet", "jul",
		"aout", "aug", "septembre", "sep", "octobre", "oct", "novembre", "nov", "decembre", "dec", "1er", "1")
	separators = strings.NewReplacer("/", " ", ".", " ", "-", " ", ",", " ")
)

// Date reads a day. 02/04/2026 is in April, as the files are French; 04/13/2026 can only be.
func Date(s string) (time.Time, bool) {
	s = separators.Replace(months.Replace(timeOfDay.ReplaceAllString(Fold(s), "")))
	s = strings.Join(strings.Fields(s), " ")
	for _, layout := range []string{"2006 1 2", "2 1 2006", "1 2 2006", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006"} {
		if day, err := time.Parse(layout, s); err == nil {
			return day, true
		}
	}
	return time.Time{}, false
}

package memory

import (
	"encoding/json"
	"time"
)

// jsonDay is a day with no time, which the files never give, or null.
func jsonDay(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(day(t))
}

// MarshalJSON writes the date as a day.
func (o Observation) MarshalJSON() ([]byte, error) {
	type fields Observation
	return json.Marshal(struct {
		Date *string `json:"date"`
		fields
	}{jsonDay(o.Date), fields(o)})
}

// MarshalJSON writes LastValidated as a day.
func (p Pattern) MarshalJSON() ([]byte, error) {
	type fields Pattern
	return json.Marshal(struct {
		fields
		LastValidated *string `json:"last_validated"`
	}{fields(p), jsonDay(p.LastValidated)})
}

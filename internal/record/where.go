package record

import (
	"iter"

	"github.com/benchtui/benchtui/internal/query"
	"github.com/benchtui/benchtui/model"
)

// CategoryIDs are the keys of categories and shares.
func CategoryIDs(c *model.Campaign) (ids []string) {
	for _, category := range c.Categories {
		ids = append(ids, category.ID)
	}
	return ids
}

// Where narrows a campaign to the runs for which a condition is true. An empty one keeps all.
func Where(c *model.Campaign, condition string) (*model.Campaign, error) {
	if condition == "" {
		return c, nil
	}
	q, err := query.Compile[Run](condition, CategoryIDs(c))
	if err != nil {
		return nil, err
	}
	return c.Only(func(run *model.Run) bool { return q.Ask(OfRun(c, run)) == query.Yes }), nil
}

// turnInRun lets a condition on turns name its run's fields too.
type turnInRun struct {
	Turn *Turn `json:",inline"`
	Run  *Run  `json:",inline"`
}

// Turns yields the turns for which a condition is true.
func Turns(c *model.Campaign, condition string) (iter.Seq[*Turn], error) {
	var q *query.Query[turnInRun]
	if condition != "" {
		var err error
		if q, err = query.Compile[turnInRun](condition, CategoryIDs(c)); err != nil {
			return nil, err
		}
	}
	return func(yield func(*Turn) bool) {
		for _, run := range c.Runs {
			both := turnInRun{Run: OfRun(c, run)}
			for i := range run.Turns() {
				if both.Turn = OfTurn(run, i+1); (q == nil || q.Ask(&both) == query.Yes) && !yield(both.Turn) {
					return
				}
			}
		}
	}, nil
}

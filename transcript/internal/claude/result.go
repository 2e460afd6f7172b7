package claude

import (
	"slices"
	"strings"

	"github.com/benchtui/benchtui/internal/jsonl"
	"github.com/benchtui/benchtui/transcript"
	"github.com/benchtui/benchtui/transcript/internal/format"
)

// maxModels bounds the rows of a bill; further models are added to the last.
const maxModels = 100

// bill adds up result lines. Within one process, cost and modelUsage are
// cumulative, while turns, usage and duration are per prompt.
type bill struct {
	totals transcript.Totals
	main   transcript.Tokens
	// cost and models are the running process's latest figures.
	cost    *float64
	models  []transcript.ModelUsage
	windows map[string]int64
	// turns is how many turns the last result line covers.
	turns int
}

func (r *reader) result(rec jsonl.Record) {
	b := &r.bill
	written := rec.Any("total_cost_usd", "cost_usd")
	cost := written.Amount()
	if _, isNumber := written.Float(); isNumber && cost == nil {
		r.session.Problems = append(r.session.Problems, transcript.Problem{Line: rec.Line, Message: "the cost is negative or absurdly large; it is taken as unknown"})
	}
	if cost != nil && b.cost != nil && *cost < *b.cost {
		b.endProcess()
	}
	if cost != nil {
		b.cost = cost
	}
	if usage := rec.Get("modelUsage"); usage.IsObject() {
		b.readModels(usage)
	}
	b.totals.Line, b.turns = rec.Line, len(r.session.Turns)
	accumulate(&b.totals.NumTurns, rec.Get("num_turns").Amount())
	if ms := rec.Get("duration_ms").Amount(); ms != nil {
		accumulate(&b.totals.Seconds, new(*ms/1000))
	}
	accumulate(&b.totals.MainOutput, rec.Get("usage").Get("output_tokens").Amount())
	b.main = b.main.Plus(readUsage(rec.Get("usage")))
	clear(r.open)

	text := rec.Get("result").Raw()
	if rec.Get("is_error").True() && (rec.Get("api_error_status").Exists() || strings.HasPrefix(text, `"API Error`)) {
		r.note(transcript.Event{Kind: transcript.Outage, Line: rec.Line, Text: format.Text(rec.Get("result"))})
	}
}

func (b *bill) readModels(usage jsonl.Value) {
	b.models, b.windows = nil, map[string]int64{}
	for m := range usage.Items() {
		b.models = append(b.models, transcript.ModelUsage{Model: m.Key(), CostUSD: m.Get("costUSD").Amount(), Tokens: transcript.Tokens{
			Input:      m.Get("inputTokens").Count(),
			CacheWrite: m.Get("cacheCreationInputTokens").Count(),
			CacheRead:  m.Get("cacheReadInputTokens").Count(),
			Output:     m.Get("outputTokens").Count(),
		}})
		b.windows[m.Key()] = m.Get("contextWindow").Count()
	}
}

func (b *bill) endProcess() {
	accumulate(&b.totals.CostUSD, b.cost)
	for _, m := range b.models {
		i := slices.IndexFunc(b.totals.Models, func(u transcript.ModelUsage) bool { return u.Model == m.Model })
		if i < 0 && len(b.totals.Models) < maxModels {
			b.totals.Models = append(b.totals.Models, m)
			continue
		}
		if i < 0 {
			i = maxModels - 1
		}
		sum := &b.totals.Models[i]
		sum.Tokens = sum.Tokens.Plus(m.Tokens)
		accumulate(&sum.CostUSD, m.CostUSD)
	}
	b.cost, b.models = nil, nil
}

func (b *bill) close(s *transcript.Session) {
	b.endProcess()
	if len(b.totals.Models) == 0 && b.totals.MainOutput != nil {
		b.totals.Models = []transcript.ModelUsage{{Model: s.Model, Tokens: b.main}}
	}
	s.Totals = b.totals
	s.Truncated = b.totals.Line == 0 || len(s.Turns) > b.turns
	// The bill may spell the model with a prefix or a suffix such as "[1m]".
	for model, window := range b.windows {
		if s.Model != "" && strings.Contains(model, s.Model) {
			s.Window = max(s.Window, window)
		}
	}
}

func accumulate(sum **float64, more *float64) {
	switch {
	case more == nil:
	case *sum == nil:
		*sum = more
	default:
		*sum = new(**sum + *more)
	}
}

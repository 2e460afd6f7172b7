package model

import (
	"cmp"
	"slices"

	"github.com/benchtui/benchtui/transcript"
)

// bytesPerToken estimates tokens from text where no count exists.
const bytesPerToken = 4

// account gathers one model's replies and its line of the bill.
type account struct {
	model    string
	rates    price
	priced   bool
	billed   *transcript.ModelUsage
	streamed transcript.Tokens
	replies  []reply
}

// reply is a turn of any lane, and the main-lane turn that pays for it.
type reply struct {
	payer   int
	main    bool
	tokens  transcript.Tokens
	written int
	counted bool
}

// split shares a run's cost out among its turns, token classes and models.
// Prices serve as weights; the shares apply to whatever the run is known to cost.
func (t *Trace) split(s *transcript.Session, prices *Prices) {
	accounts := openAccounts(s, prices)
	mainWritten, perTurn := 0, len(s.Turns) > 0
	t.outputKnown = true
	for _, a := range accounts {
		for _, r := range a.replies {
			if r.main {
				mainWritten += r.written
			}
			t.outputKnown = t.outputKnown && (r.counted || a.billed != nil && !s.Truncated)
		}
	}
	if !slices.ContainsFunc(accounts, func(a *account) bool { return a.streamed.Context() > 0 }) {
		perTurn = false
	}
	total, allPriced := 0.0, true
	for _, a := range accounts {
		a.shareOutput(s.Totals.MainOutput, mainWritten)
		tokens := a.total(s.Truncated)
		classes, scale := a.rates.cost(tokens), 1.0
		if a.billed != nil && a.billed.CostUSD != nil && classes.sum() > 0 && *a.billed.CostUSD > 0 {
			scale = *a.billed.CostUSD / classes.sum()
		}
		// Lines that claim more than was billed serve as weights only.
		within := 1.0
		if streamed := a.rates.cost(a.streamed).sum(); streamed > classes.sum() {
			within = classes.sum() / streamed
		}
		for _, r := range a.replies {
			t.Turns[r.payer].costShare += within * scale * a.rates.cost(r.tokens).sum()
		}
		for class, amount := range classes {
			t.classShares[class] += scale * amount
		}
		t.modelShares = append(t.modelShares, modelShare{a.model, scale * classes.sum()})
		if a.model == t.Model {
			t.rereadRate, t.writeRate = scale*a.rates.read/1e6, scale*a.rates.write/1e6
		}
		t.Tokens, total = t.Tokens.Plus(tokens), total+scale*classes.sum()
		allPriced = allPriced && (a.priced || classes.sum() == 0)
	}
	t.tokensKnown = t.Tokens.Context() > 0 || s.Totals.Models != nil
	t.outputKnown = t.outputKnown && t.tokensKnown
	if total == 0 {
		return
	}
	if allPriced {
		t.pricedCost = &total
	}
	t.costSplit = perTurn
	t.normalise(total)
}

func (t *Trace) normalise(total float64) {
	for i := range t.Turns {
		t.Turns[i].costShare /= total
	}
	for i := range t.classShares {
		t.classShares[i] /= total
	}
	for i := range t.modelShares {
		t.modelShares[i].share /= total
	}
	t.rereadRate, t.writeRate = t.rereadRate/total, t.writeRate/total
}

func openAccounts(s *transcript.Session, prices *Prices) (accounts []*account) {
	byName, lastID, name := map[string]*account{}, "", prices.short("")
	open := func(id string) *account {
		if id != lastID { // Nearly every turn has the model of the one before.
			lastID, name = id, prices.short(id)
		}
		if a := byName[name]; a != nil {
			return a
		}
		a := &account{model: name}
		a.rates, a.priced = prices.lookup(name)
		byName[name], accounts = a, append(accounts, a)
		return a
	}
	var largest *account
	for _, line := range s.Totals.Models {
		a := open(line.Model)
		if a.billed != nil { // One model under two spellings.
			line.Tokens, line.CostUSD = line.Tokens.Plus(a.billed.Tokens), nil
		}
		if a.billed = &line; largest == nil || line.Tokens.Context() > largest.billed.Tokens.Context() {
			largest = a
		}
	}
	for i, main := range s.Turns {
		for turn := range main.WithSubagents() {
			a := open(cmp.Or(turn.Model, s.Model))
			if a.billed == nil && largest != nil && !s.Truncated {
				a = largest // The bill covers everything, under a name of its own.
			}
			r := reply{payer: i, main: turn == main, tokens: turn.Tokens, written: written(turn), counted: turn.OutputMeasured}
			if a.replies == nil && i == 0 { // The first turn's model usually writes them all.
				a.replies = make([]reply, 0, len(s.Turns))
			}
			a.replies = append(a.replies, r)
		}
	}
	accounts = slices.DeleteFunc(accounts, func(a *account) bool { return a.billed == nil && a.replies == nil })
	for _, a := range accounts {
		for _, r := range a.replies {
			r.tokens.Output = 0
			a.streamed = a.streamed.Plus(r.tokens)
		}
	}
	return accounts
}

// written is the size of all that a reply holds, as a weight for its output.
func written(turn *transcript.Turn) int {
	size := 1
	for _, p := range turn.Prose {
		size += p.Text.Size()
	}
	for _, p := range turn.Thinking {
		size += p.Text.Size()
	}
	for _, call := range turn.Calls {
		size += len(call.Input) + len(call.Tool)
	}
	return size
}

// shareOutput replaces placeholders with a share of the billed output, by size.
func (a *account) shareOutput(mainOutput *float64, mainWritten int) {
	// Main-lane replies come first: theirs is the one lane whose total is reported.
	left, rest := 0.0, 0
	if a.billed != nil {
		left = float64(a.billed.Tokens.Output)
	}
	for i := range a.replies {
		switch r := &a.replies[i]; {
		case r.counted:
			left -= float64(r.tokens.Output)
		case a.billed == nil:
			r.tokens.Output = int64(r.written / bytesPerToken)
		case r.main && mainOutput != nil:
			r.tokens.Output = int64(max(0, min(left, *mainOutput*float64(r.written)/float64(mainWritten))))
			left -= float64(r.tokens.Output)
		default:
			r.tokens.Output, rest = -1, rest+r.written
		}
	}
	var last *reply
	for i := range a.replies {
		r := &a.replies[i]
		if r.tokens.Output < 0 {
			r.tokens.Output = int64(max(0, left) * float64(r.written) / float64(rest))
		}
		if !r.counted {
			last = r
		}
		a.streamed.Output += r.tokens.Output
	}
	// What rounding down left over is no remainder.
	if last != nil && a.billed != nil {
		if short := a.billed.Tokens.Output - a.streamed.Output; short > 0 && short <= int64(len(a.replies)) {
			last.tokens.Output, a.streamed.Output = last.tokens.Output+short, a.streamed.Output+short
		}
	}
}

// total is the billed tokens, or the streamed ones where the bill stops short of them.
func (a *account) total(truncated bool) transcript.Tokens {
	t := a.streamed
	// Some providers' lines give the whole prompt as input, which the bill then splits by class.
	if a.billed != nil && !truncated && a.billed.Tokens.CacheRead > t.CacheRead {
		t.Input = min(t.Input, a.billed.Tokens.Input)
	}
	if a.billed != nil {
		b := a.billed.Tokens
		t.Input, t.CacheRead, t.CacheWrite, t.Output = max(t.Input, b.Input), max(t.CacheRead, b.CacheRead), max(t.CacheWrite, b.CacheWrite), max(t.Output, b.Output)
	}
	return t
}

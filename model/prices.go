package model

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"github.com/benchtui/benchtui/internal/safe"
	"github.com/benchtui/benchtui/internal/tomlfile"
	"github.com/benchtui/benchtui/transcript"
)

//go:embed prices.toml
var builtinPrices string

// Prices is a dated table of token prices. It is safe for concurrent use.
type Prices struct {
	// AsOf is when the prices held.
	AsOf   string
	models map[string]price
	names  sync.Map
}

// price is dollars per million tokens.
type price struct{ input, write, writeHour, read, output float64 }

type priceEntry struct {
	IDs            []string `toml:"ids"`
	Input          *float64 `toml:"input"`
	Output         *float64 `toml:"output"`
	CacheRead      *float64 `toml:"cache_read"`
	CacheWrite     *float64 `toml:"cache_write"`
	CacheWriteHour *float64 `toml:"cache_write_hour"`
}

// NewPrices returns the built-in table, overridden by a TOML text if one is given.
func NewPrices(overrideName, override string) (*Prices, error) {
	p := &Prices{models: map[string]price{}}
	if err := p.add("prices.toml", builtinPrices); err != nil {
		return nil, err
	}
	return p, p.add(overrideName, override)
}

func (p *Prices) add(name, text string) error {
	var table struct {
		Version int          `toml:"version"`
		AsOf    string       `toml:"as_of"`
		Models  []priceEntry `toml:"model"`
	}
	file, err := tomlfile.Decode(name, text, &table)
	if err != nil {
		return err
	}
	if table.AsOf != "" {
		p.AsOf = table.AsOf
	}
	for i, e := range table.Models {
		if len(e.IDs) == 0 || e.Input == nil {
			return file.Errorf(file.TableLine("model", i), "this [[model]] needs ids and an input price")
		}
		rates := e.price()
		for _, rate := range []float64{rates.input, rates.write, rates.writeHour, rates.read, rates.output} {
			if !(rate >= 0 && rate < 1e6) {
				return file.Errorf(file.TableLine("model", i), "this [[model]] has the price %v; give dollars per million tokens", rate)
			}
		}
		for _, id := range e.IDs {
			p.models[shortModel(id)] = rates
		}
	}
	return file.CheckVersion(table.Version, 1)
}

func (e priceEntry) price() price {
	or := func(set *float64, timesInput float64) float64 {
		if set != nil {
			return *set
		}
		return timesInput * *e.Input
	}
	return price{*e.Input, or(e.CacheWrite, 1.25), or(e.CacheWriteHour, 2), or(e.CacheRead, 0.1), or(e.Output, 5)}
}

var modelSuffix = regexp.MustCompile(`\[.*\]|[-@]20\d\d-?\d\d-?\d\d|-v\d+:\d+|-latest$`)

// shortModel strips the provider, date and context suffix from a model's id.
// It runs for each row of a campaign, so the regexp is kept for what needs it.
func shortModel(id string) string {
	id = safe.Line(id)
	id = strings.ToLower(id[strings.LastIndexByte(id, '/')+1:])
	if at := strings.LastIndex(id, "claude-"); at >= 0 {
		id = id[at+len("claude-"):]
	}
	if strings.ContainsAny(id, "[@:") || strings.Contains(id, "-20") || strings.HasSuffix(id, "-latest") {
		id = modelSuffix.ReplaceAllString(id, "")
	}
	return strings.ReplaceAll(id, ".", "-")
}

func (p *Prices) short(id string) string {
	if known, ok := p.names.Load(id); ok {
		name, _ := known.(string)
		return name
	}
	name := strings.Clone(shortModel(id))
	p.names.Store(strings.Clone(id), name)
	return name
}

// lookup gives the usual proportions, as weights only, for a model with no price.
func (p *Prices) lookup(short string) (rates price, priced bool) {
	if rates, priced = p.models[short]; !priced {
		rates = priceEntry{Input: new(3.0)}.price()
	}
	return rates, priced
}

// byClass is an amount for each token class: input, cache write, cache read, output.
type byClass [4]float64

var classNames = [...]string{"input", "cache_write", "cache_read", "output"}

func (c byClass) sum() float64 { return c[0] + c[1] + c[2] + c[3] }

func (p price) cost(t transcript.Tokens) byClass {
	return byClass{
		p.input * float64(t.Input) / 1e6,
		(p.write*float64(t.CacheWrite-t.CacheWriteHour) + p.writeHour*float64(t.CacheWriteHour)) / 1e6,
		p.read * float64(t.CacheRead) / 1e6,
		p.output * float64(t.Output) / 1e6,
	}
}

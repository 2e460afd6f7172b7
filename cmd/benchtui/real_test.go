package main

import (
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"
)

func TestARealFalseClaim(t *testing.T) {
	path := sharedData(t, "real/lumen-flat/go-hard-with-lumen-raw.jsonl")
	benchtui(t, "show", path).exits(exitOK).prints("CONTRADICTED", "did not build", "its own script")
	if green := gjson.Get(benchtui(t, "runs", path, "--format", "jsonl").stdout, "green"); green.Get("line").Int() != 149 {
		t.Errorf("the green turn is %s", green.Raw)
	}
}

func TestTheExampleRulesAttributeARealWorkflow(t *testing.T) {
	benchtui(t, "report", sharedData(t, "real/tdd-lab"), "--rules", filepath.Join("..", "..", "docs", "examples", "tdd.toml")).exits(exitOK).
		prints("red-green-refactor +", "declared green and failed the hidden tests")
}

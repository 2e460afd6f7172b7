package jsonl

import (
	"errors"
	"fmt"
	"strings"
)

const (
	// MaxDepth bounds the nesting of one record.
	MaxDepth = 200
	// MaxValues bounds the values of one record, and so the size of its index.
	MaxValues = 2_000_000
)

var (
	errCut    = errors.New("the line is cut short")
	errDeep   = fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	errValues = fmt.Errorf("holds more than the limit of %d values", MaxValues)
)

// node locates one value in the text. Its children follow it, up to next.
type node struct {
	keyStart, keyEnd int32
	start, end       int32
	next             int32
}

// index proves a record whole and locates its values in one pass. A lazy reader
// would accept a cut line, and a strict one would decode what nobody reads.
type index struct {
	text  string
	nodes []node
}

// parse indexes the value that starts text and returns where it ends.
func (x *index) parse(text string) (end int, err error) {
	x.text, x.nodes = text, x.nodes[:0]
	return x.value(x.skipSpace(0), 0, 0, 0)
}

func (x *index) value(at, depth, keyStart, keyEnd int) (end int, err error) {
	if at >= len(x.text) {
		return at, errCut
	}
	self := len(x.nodes)
	if self >= MaxValues {
		return at, errValues
	}
	x.nodes = append(x.nodes, node{keyStart: int32(keyStart), keyEnd: int32(keyEnd), start: int32(at)})
	switch x.text[at] {
	case '"':
		end, err = x.skipString(at)
	case '{':
		end, err = x.children(at, depth+1, '}')
	case '[':
		end, err = x.children(at, depth+1, ']')
	default:
		end, err = x.skipScalar(at)
	}
	x.nodes[self].end, x.nodes[self].next = int32(end), int32(len(x.nodes))
	return end, err
}

func (x *index) children(at, depth int, closer byte) (end int, err error) {
	if depth > MaxDepth {
		return at, errDeep
	}
	if at = x.skipSpace(at + 1); x.is(at, closer) {
		return at + 1, nil
	}
	for {
		keyStart, keyEnd := 0, 0
		if closer == '}' {
			if !x.is(at, '"') {
				return at, x.unexpected(at)
			}
			keyStart = at + 1
			if at, err = x.skipString(at); err != nil {
				return at, err
			}
			keyEnd = at - 1
			if at = x.skipSpace(at); !x.is(at, ':') {
				return at, x.unexpected(at)
			}
			at = x.skipSpace(at + 1)
		}
		if at, err = x.value(at, depth, keyStart, keyEnd); err != nil {
			return at, err
		}
		switch at = x.skipSpace(at); {
		case x.is(at, ','):
			at = x.skipSpace(at + 1)
		case x.is(at, closer):
			return at + 1, nil
		default:
			return at, x.unexpected(at)
		}
	}
}

func (x *index) is(at int, c byte) bool { return at < len(x.text) && x.text[at] == c }

func (x *index) skipSpace(at int) int {
	for at < len(x.text) && x.text[at] <= ' ' {
		at++
	}
	return at
}

func (x *index) skipString(at int) (int, error) {
	for {
		n := strings.IndexByte(x.text[at+1:], '"')
		if n < 0 {
			return len(x.text), errCut
		}
		if at += n + 1; !escaped(x.text, at) {
			return at + 1, nil
		}
	}
}

func escaped(text string, at int) bool {
	odd := false
	for at--; at >= 0 && text[at] == '\\'; at-- {
		odd = !odd
	}
	return odd
}

func (x *index) skipScalar(at int) (int, error) {
	end, numeric := at, true
	for ; end < len(x.text); end++ {
		c := x.text[end]
		if c >= '0' && c <= '9' || c == '.' || c == '-' || c == '+' || c|0x20 == 'e' {
			continue
		}
		if c|0x20 < 'a' || c|0x20 > 'z' {
			break
		}
		numeric = false
	}
	switch x.text[at:end] {
	case "true", "false", "null", "NaN", "Infinity", "-Infinity": // Python writes the last three.
		return end, nil
	}
	if end == len(x.text) && !numeric {
		return end, errCut
	}
	if end == at || !numeric {
		return at, x.unexpected(at)
	}
	return end, nil
}

func (x *index) unexpected(at int) error {
	if at >= len(x.text) {
		return errCut
	}
	column := at - strings.LastIndexByte(x.text[:at], '\n')
	return fmt.Errorf("not valid JSON at column %d", column)
}

// lastObject finds where the object that ends text begins, or -1.
func lastObject(text string) int {
	if !strings.HasSuffix(text, "}") {
		return -1
	}
	depth, quoted := 0, false
	for at := len(text) - 1; at >= 0; at-- {
		switch c := text[at]; {
		case c == '"' && !escaped(text, at):
			quoted = !quoted
		case quoted:
		case c == '}':
			depth++
		case c == '{':
			if depth--; depth == 0 {
				return at
			}
		}
	}
	return -1
}

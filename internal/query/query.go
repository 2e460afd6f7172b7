// Package query evaluates expr-lang conditions over records, whose names are
// their JSON fields. A condition on an unknown value is neither true nor false.
package query

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

// Truth is the answer to a condition. Its order makes "and" a min and "or" a max.
type Truth uint8

// The answers.
const (
	No Truth = iota
	Undecided
	Yes
)

// Query is a condition compiled for records of type T.
type Query[T any] struct {
	root   condition
	fields []field
	used   []*field
}

// condition is "and", "or" or "not" over its parts, or else a leaf that expr evaluates.
type condition struct {
	operator string
	parts    []condition
	program  *vm.Program
	reads    []*field
}

// environment holds a leaf's values by type, so that expr can check the types.
type environment struct {
	N []float64
	S []string
	B []bool
	L [][]string
}

// Compile checks a condition against T's names. Keys are those that T's maps can have.
func Compile[T any](source string, keys []string) (*Query[T], error) {
	q := &Query[T]{fields: fieldsOf(reflect.TypeFor[T](), "", nil, keys)}
	tree, err := parser.Parse(source)
	if err == nil {
		q.root, err = q.compile(tree.Node)
	}
	if located, ok := errors.AsType[*file.Error](err); ok {
		err = errors.New(located.Message)
	}
	if err != nil {
		return nil, fmt.Errorf("%q: %w", source, err)
	}
	return q, nil
}

func (q *Query[T]) compile(node ast.Node) (c condition, err error) {
	var parts []ast.Node
	switch n := node.(type) {
	case *ast.UnaryNode:
		if n.Operator == "!" || n.Operator == "not" {
			c.operator, parts = "not", []ast.Node{n.Node}
		}
	case *ast.BinaryNode:
		c.operator, parts = map[string]string{"&&": "and", "and": "and", "||": "or", "or": "or"}[n.Operator], []ast.Node{n.Left, n.Right}
		if _, isNil := n.Right.(*ast.NilNode); (isNil || nameOf(n.Right) == "null") && (n.Operator == "==" || n.Operator == "!=") {
			f, err := q.field(nameOf(n.Left))
			return condition{operator: n.Operator, reads: []*field{f}}, err
		}
	}
	if c.operator == "" {
		return q.compileLeaf(node)
	}
	c.parts = make([]condition, len(parts))
	for i := 0; i < len(parts) && err == nil; i++ {
		c.parts[i], err = q.compile(parts[i])
	}
	return c, err
}

// nameOf spells a.b.c, or gives "" for anything else.
func nameOf(node ast.Node) string {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return n.Value
	case *ast.ChainNode:
		return nameOf(n.Node)
	case *ast.MemberNode:
		if property, ok := n.Property.(*ast.StringNode); ok && nameOf(n.Node) != "" {
			return nameOf(n.Node) + "." + property.Value
		}
	}
	return ""
}

type visitor func(*ast.Node)

func (v visitor) Visit(node *ast.Node) { v(node) }

func (q *Query[T]) compileLeaf(node ast.Node) (c condition, err error) {
	// The walk meets a.b after a, so the inner parts of a name are marked first.
	inner := map[ast.Node]bool{}
	ast.Walk(&node, visitor(func(n *ast.Node) {
		if member, ok := (*n).(*ast.MemberNode); ok && nameOf(member) != "" {
			inner[member.Node] = true
		}
	}))
	ast.Walk(&node, visitor(func(n *ast.Node) {
		if name := nameOf(*n); name != "" && !inner[*n] && err == nil {
			var f *field
			if f, err = q.field(name); err == nil && f.kind == object {
				err = fmt.Errorf("%s is a group of fields: compare it with nil, or name one of them", name)
			} else if err == nil {
				*n = &ast.MemberNode{Node: &ast.IdentifierNode{Value: "NSBL"[f.kind : f.kind+1]}, Property: &ast.IntegerNode{Value: len(c.reads)}}
				c.reads = append(c.reads, f)
			}
		}
	}))
	if err == nil {
		c.program, err = expr.Compile(node.String(), expr.Env(environment{}), expr.AsBool())
	}
	if err != nil && strings.Contains(err.Error(), "expected bool") {
		err = errors.New("not a condition: compare it with something, as in x < 1.5")
	}
	return c, err
}

func (q *Query[T]) field(name string) (*field, error) {
	i := slices.IndexFunc(q.fields, func(f field) bool { return f.name == name })
	if i < 0 {
		return nil, fmt.Errorf("unknown name %q (text goes in quotes). The names are:\n%s", name, q.names())
	}
	if !slices.Contains(q.used, &q.fields[i]) {
		q.used = append(q.used, &q.fields[i])
	}
	return &q.fields[i], nil
}

// names lists the fields, with the members of each group together.
func (q *Query[T]) names() string {
	var groups []string
	members := map[string][]string{}
	for _, f := range q.fields {
		group, member, _ := strings.Cut(f.name, ".")
		if !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
		if member != "" && !slices.Contains(members[group], member) {
			members[group] = append(members[group], member)
		}
	}
	for i, group := range groups {
		if len(members[group]) > 40 {
			groups[i] += ".NAME" // A copy of the names around it.
		} else if members[group] != nil {
			groups[i] += ".{" + strings.Join(members[group], ", ") + "}"
		}
	}
	return strings.Join(groups, ", ")
}

// Ask evaluates the condition on a record.
func (q *Query[T]) Ask(record *T) Truth { return q.root.ask(reflect.ValueOf(record)) }

func (c *condition) ask(record reflect.Value) Truth {
	switch c.operator {
	case "and":
		return min(c.parts[0].ask(record), c.parts[1].ask(record))
	case "or":
		return max(c.parts[0].ask(record), c.parts[1].ask(record))
	case "not":
		return Yes - c.parts[0].ask(record)
	case "==", "!=":
		return truth(c.reads[0].read(record).IsValid() == (c.operator == "!="))
	}
	n := len(c.reads)
	env := environment{make([]float64, n), make([]string, n), make([]bool, n), make([][]string, n)}
	for i, f := range c.reads {
		switch v := f.read(record); {
		case !v.IsValid():
			return Undecided
		case f.kind == number:
			env.N[i] = settled(figureOf(v).Value)
		case f.kind == text:
			env.S[i] = v.String()
		case f.kind == boolean:
			env.B[i] = v.Bool()
		default:
			env.L[i], _ = reflect.TypeAssert[[]string](v)
		}
	}
	answer, err := expr.Run(c.program, env)
	if err != nil {
		return Undecided
	}
	return truth(answer == true)
}

func truth(b bool) Truth {
	if b {
		return Yes
	}
	return No
}

// Values gives each name that the condition uses, in order.
func (q *Query[T]) Values(record *T) []Value { return Columns[T](q.used).Values(record) }

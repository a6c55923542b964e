package po

import (
	"regexp"
	"slices"
	"strconv"
)

var (
	expressionToken = regexp.MustCompile(`\d+|[<>=!]=|&&|\|\||\S`)
	// operators lists those of C that gettext allows, from the loosest to the tightest.
	operators = [][]string{{"||"}, {"&&"}, {"==", "!="}, {"<", ">", "<=", ">="}, {"+", "-"}, {"*", "/", "%"}}
)

// evaluator computes a plural expression while it parses it.
type evaluator struct {
	tokens []string
	n      int
	failed bool
}

func evaluate(expression string, n int) (value int, ok bool) {
	e := &evaluator{tokens: expressionToken.FindAllString(expression, -1), n: n}
	value = e.conditional()
	return value, !e.failed && len(e.tokens) == 0
}

// take consumes the next token and returns it, if it is one of these.
func (e *evaluator) take(wanted ...string) (token string) {
	if len(e.tokens) > 0 && slices.Contains(wanted, e.tokens[0]) {
		token, e.tokens = e.tokens[0], e.tokens[1:]
	}
	return token
}

func (e *evaluator) expect(token string) { e.failed = e.take(token) == "" || e.failed }

func (e *evaluator) conditional() int {
	condition := e.binary(0)
	if e.take("?") == "" {
		return condition
	}
	then := e.conditional()
	e.expect(":")
	if otherwise := e.conditional(); condition == 0 {
		return otherwise
	}
	return then
}

func (e *evaluator) binary(level int) int {
	if level == len(operators) {
		return e.operand()
	}
	value := e.binary(level + 1)
	for operator := e.take(operators[level]...); operator != ""; operator = e.take(operators[level]...) {
		value = e.apply(operator, value, e.binary(level+1))
	}
	return value
}

func (e *evaluator) operand() int {
	switch e.take("n", "!", "(") {
	case "n":
		return e.n
	case "!":
		return truth(e.operand() == 0)
	case "(":
		defer e.expect(")")
		return e.conditional()
	}
	if len(e.tokens) > 0 {
		if number, err := strconv.Atoi(e.tokens[0]); err == nil {
			e.tokens = e.tokens[1:]
			return number
		}
	}
	e.failed = true
	return 0
}

func (e *evaluator) apply(operator string, a, b int) int {
	if b == 0 && (operator == "/" || operator == "%") {
		e.failed = true
		return 0
	}
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	case "%":
		return a % b
	}
	return truth(map[string]bool{
		"||": a != 0 || b != 0, "&&": a != 0 && b != 0,
		"==": a == b, "!=": a != b, "<": a < b, ">": a > b, "<=": a <= b, ">=": a >= b,
	}[operator])
}

func truth(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

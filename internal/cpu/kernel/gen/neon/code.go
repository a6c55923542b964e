package main

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
)

const (
	floatBytes  = 4
	lanes       = 4
	vectorBytes = lanes * floatBytes
)

// line is an instruction in Arm's syntax, or else a line of Go assembly.
type line struct {
	text string
	arm  bool
}

var (
	code      []line
	stubs     strings.Builder
	signature *gotypes.Signature
	labels    int
)

func arm(format string, args ...any) { code = append(code, line{fmt.Sprintf(format, args...), true}) }
func goAsm(format string, args ...any) {
	code = append(code, line{fmt.Sprintf(format, args...), false})
}

// wordwise and bytewise apply an instruction to whole vectors. The result comes first.
func wordwise(op string, operands ...vector) { arranged(op, ".4s", operands) }
func bytewise(op string, operands ...vector) { arranged(op, ".16b", operands) }

func arranged(op, arrangement string, operands []vector) {
	var names []string
	for _, v := range operands {
		names = append(names, v.String()+arrangement)
	}
	arm("%s %s", op, strings.Join(names, ", "))
}

var structPointer = regexp.MustCompile(`\*[A-Z]\w*`)

// function writes a kernel.
func function(name, parameters string, body func()) {
	var err error
	// Only the layout matters, which is the same as on amd64.
	if signature, err = gotypes.ParseSignature("func" + structPointer.ReplaceAllString(parameters, "uintptr")); err != nil {
		panic(err)
	}
	fmt.Fprintf(&stubs, "\n//go:noescape\nfunc %s%s\n", name, parameters)
	goAsm("\nTEXT ·%s(SB), NOSPLIT, $0-%d", name, signature.Bytes())
	scoped(body)
	goAsm("\tRET")
}

func slot(c gotypes.Component) string {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr.Asm()
}

func scalarFrom(c gotypes.Component) scalar {
	r := newScalar()
	goAsm("\tMOVD %s, R%d", slot(c), r)
	return r
}

func integer(name string) scalar { return scalarFrom(signature.Params().Lookup(name)) }
func base(name string) scalar    { return scalarFrom(signature.Params().Lookup(name).Base()) }
func length(name string) scalar  { return scalarFrom(signature.Params().Lookup(name).Len()) }

// byteStride returns a parameter that counts floats, in bytes.
func byteStride(name string) scalar {
	r := integer(name)
	arm("lsl %s, %[1]s, #2", r)
	return r
}

// splat returns a 32-bit parameter in every lane.
func splat(name string) vector {
	v := newVector()
	goAsm("\tFMOVS %s, F%d", slot(signature.Params().Lookup(name)), v)
	arm("dup %s.4s, %[1]s.s[0]", v)
	return v
}

func setResult(index int, v vector) { goAsm("\tFMOVS F%d, %s", v, slot(signature.Results().At(index))) }

// bits and constant return a value in every lane.
func bits(word uint32) vector {
	v := newVector()
	scoped(func() {
		r := newScalar()
		goAsm("\tMOVD $%#x, R%d", word, r)
		arm("dup %s.4s, w%d", v, r)
	})
	return v
}

func constant(value float64) vector { return bits(math.Float32bits(float32(value))) }

func newLabel(name string) string {
	labels++
	return fmt.Sprint(name, labels)
}

// branchIf jumps if a compares with b, a register or a number, by a condition such as "LT".
func branchIf(a scalar, condition string, b any, label string) {
	arm("cmp %s, %v", a, b)
	goAsm("\tB%s %s", condition, label)
}

// while repeats body for as long as counter is at least step, taking step off it each time.
func while(counter scalar, step int, body func()) {
	loop, done := newLabel("loop"), newLabel("done")
	branchIf(counter, "LT", step, done)
	goAsm("%s:", loop)
	scoped(body)
	advance(counter, -step)
	branchIf(counter, "GE", step, loop)
	goAsm("%s:", done)
}

package main

// cursor is one register's worth of a walk along slices. Each load and store moves its pointer on.
type cursor struct {
	// copy tells the unrolled copies of the loop's body apart.
	copy int
	// left counts the elements to come. At the ragged end they may be fewer than the lanes.
	left   scalar
	ragged bool
}

// load gives zero in lanes past the end.
func (c cursor) load(from scalar) vector {
	if c.ragged {
		return c.eachLane("ld1", zero(), from)
	}
	v := newVector()
	arm("ldr q%d, [%s], #%d", v, from, vectorBytes)
	return v
}

func (c cursor) store(v vector, to scalar) {
	if c.ragged {
		c.eachLane("st1", v, to)
	} else {
		arm("str q%d, [%s], #%d", v, to, vectorBytes)
	}
}

func (c cursor) eachLane(op string, v vector, at scalar) vector {
	done := newLabel("moved")
	for lane := range lanes {
		if lane > 0 {
			branchIf(c.left, "EQ", lane, done)
		}
		arm("%s {%s.s}[%d], [%s], #%d", op, v, lane, at, floatBytes)
	}
	goAsm("%s:", done)
	return v
}

// fill puts neutral in the lanes of v that are past the end.
func (c cursor) fill(v vector, neutral float64) vector {
	if c.ragged {
		exists := newVector()
		arm("dup %s.4s, w%d", exists, c.left)
		wordwise("cmgt", exists, exists, laneNumbers())
		bytewise("bif", v, constant(neutral), exists)
	}
	return v
}

func laneNumbers() vector {
	v := bits(0x03020100)
	arm("uxtl %s.8h, %[1]s.8b", v)
	arm("uxtl %s.4s, %[1]s.4h", v)
	return v
}

// walk runs body for the length of the named slice: copies registers at a time, and then two.
func walk(name string, copies int, body func(c cursor)) {
	left, done := length(name), newLabel("done")
	loop := func(copies int) {
		while(left, copies*lanes, func() {
			for i := range copies {
				scoped(func() { body(cursor{copy: i}) })
			}
		})
	}
	if copies > 2 {
		loop(copies)
	}
	loop(2)
	for i := range 2 {
		branchIf(left, "LE", 0, done)
		scoped(func() { body(cursor{copy: i, left: left, ragged: true}) })
		advance(left, -lanes)
	}
	goAsm("%s:", done)
}

// reduce folds what body gives into the result, in independent chains.
func reduce(name, op string, start float64, body func(c cursor, total vector)) {
	first := constant(start)
	totals := append([]vector{first}, times(7, func() vector { return copyOf(first) })...)
	walk(name, len(totals), func(c cursor) { body(c, totals[c.copy]) })
	setResult(0, fold(op, totals...))
}

// mapToOut fills the slice "out" with what body gives.
func mapToOut(body func(c cursor) vector) {
	out := base("out")
	walk("out", 2, func(c cursor) { c.store(body(c), out) })
}

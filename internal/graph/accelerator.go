package graph

import "slices"

// Accelerator is a Device that works beside the host. Its Run only queues an op, which is done
// by the time that a buffer is read.
type Accelerator interface {
	Device
	// Finish waits for the queued ops. After a failure it returns the same error ever after.
	Finish() error
	// Storage is the type in which it keeps states and the values between ops: Float32 or BFloat16.
	Storage() Type
	// BatchScale is how many times larger its batches should be than a CPU's.
	BatchScale() int
}

// Finish waits until device has done every op that it was given, and reports whether it could.
func Finish(device Device) error {
	if a, ok := device.(Accelerator); ok {
		return a.Finish()
	}
	return nil
}

// Storage returns the type in which device keeps states and the values between ops.
func Storage(device Device) Type {
	if a, ok := device.(Accelerator); ok {
		return a.Storage()
	}
	return Float32
}

// BatchScale returns how many times larger device's batches should be than a CPU's.
func BatchScale(device Device) int {
	if a, ok := device.(Accelerator); ok {
		return a.BatchScale()
	}
	return 1
}

// chooseStorage gives the device's own type to the computed values that need not be exact.
func (p *Program) chooseStorage(results []*Node) {
	exact := p.exactValues(results)
	for _, v := range p.values {
		// A sum takes the precision of the value whose gradient it is.
		n := v.node
		if n.home == nil && n.typ == Float32 && !exact[v] && !n.scalar && (!n.accumulates || !exact[p.byNode[n.rowsOf]]) {
			v.tensor.Type = Storage(p.device)
		}
	}
}

// exactValues returns the results, and what goes into a softmax as it is: logits and distance
// biases. Eight bits of a logit near 30 would leave its probability a tenth out.
func (p *Program) exactValues(results []*Node) map[*value]bool {
	exact := map[*value]bool{}
	for _, n := range results {
		exact[p.byNode[n]] = true
	}
	for _, s := range slices.Backward(p.steps) {
		var inputs []*value
		switch s.op.(type) {
		case Pick:
			inputs = s.in[:1]
		case Attention, AttentionGrad, AttentionWeights:
			inputs = s.in[4:5]
		case Add, Narrow:
			if exact[s.out[0]] {
				inputs = s.in
			}
		}
		for _, v := range inputs {
			exact[v] = v != nil
		}
	}
	return exact
}

package graph

import "slices"

// OnGradient has Run call complete for each parameter that learns, as soon as the device has been
// given the last op that adds to its gradient. The order is the same in every run.
func (p *Program) OnGradient(complete func(*Param)) {
	seen := map[*Param]bool{}
	for i, s := range slices.Backward(p.steps) {
		p.steps[i].after = nil
		for _, v := range s.out {
			if v == nil {
				continue
			}
			if home, ok := v.node.home.(gradientOf); ok && !seen[home.param] {
				seen[home.param] = true
				p.steps[i].after = append(p.steps[i].after, func() { complete(home.param) })
			}
		}
	}
}

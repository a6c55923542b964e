//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// accelerated returns the assembly sets that this CPU runs. Every arm64 CPU has NEON.
func accelerated() []*Set {
	neon := Set{
		Name:      "neon",
		FloatTile: [...]func(*Tile){floatTile1NEON, floatTile2NEON, floatTile3NEON, floatTile4NEON, floatTile5NEON, floatTile6NEON},
		Int8Tile:  [...]func(*Tile){int8Tile1NEON, int8Tile2NEON, int8Tile3NEON, int8Tile4NEON, int8Tile5NEON, int8Tile6NEON},
		RowRange:  rowRangeNEON, Quantize: quantizeNEON, PackPanels: packPanelsNEON, Transpose8: transpose8NEON,
		Sum: sumNEON, Dot: dotNEON, Max: maxNEON, FindAbove: findAboveNEON, Exp: expNEON,
		Combine: combineNEON, MultiplyAdd: multiplyAddNEON, SelfGate: selfGateNEON, SelfGateGrad: selfGateGradNEON,
		ReLUGrad: reluGradNEON, Dropout: dropoutNEON, RowDots: rowDotsNEON, RowSum: rowSumNEON, RowScatter: rowScatterNEON,
		Adam: adamNEON,
	}
	if !cpu.ARM64.HasASIMDDP {
		return []*Set{&neon}
	}
	dotProd := neon
	dotProd.Name = "dotprod"
	dotProd.Int8Tile = [...]func(*Tile){int8Tile1DotProd, int8Tile2DotProd, int8Tile3DotProd, int8Tile4DotProd, int8Tile5DotProd, int8Tile6DotProd}
	return []*Set{&dotProd, &neon}
}

//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// accelerated returns the assembly sets that this CPU runs. The AVX-512 sets differ from AVX2
// only in their matrix products, where nearly all the time goes.
func accelerated() []*Set {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	avx2 := Set{
		Name:      "avx2",
		FloatTile: [...]func(*Tile){floatTile1AVX2, floatTile2AVX2, floatTile3AVX2, floatTile4AVX2, floatTile5AVX2, floatTile6AVX2},
		Int8Tile:  [...]func(*Tile){int8Tile1AVX2, int8Tile2AVX2, int8Tile3AVX2, int8Tile4AVX2, int8Tile5AVX2, int8Tile6AVX2},
		RowRange:  rowRangeAVX2, Quantize: quantizeAVX2, PackPanels: packPanelsAVX2, Transpose8: transpose8AVX2,
		Sum: sumAVX2, Dot: dotAVX2, Max: maxAVX2, FindAbove: findAboveAVX2, Exp: expAVX2,
		Combine: combineAVX2, MultiplyAdd: multiplyAddAVX2, SelfGate: selfGateAVX2, SelfGateGrad: selfGateGradAVX2,
		ReLUGrad: reluGradAVX2, Dropout: dropoutAVX2, RowDots: rowDotsAVX2, RowSum: rowSumAVX2, RowScatter: rowScatterAVX2,
		Adam: adamAVX2,
	}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512BW {
		return []*Set{&avx2}
	}
	avx512 := avx2
	avx512.Name = "avx512"
	avx512.FloatTile = [...]func(*Tile){floatTile1AVX512, floatTile2AVX512, floatTile3AVX512, floatTile4AVX512, floatTile5AVX512, floatTile6AVX512}
	avx512.Int8Tile = [...]func(*Tile){int8Tile1AVX512, int8Tile2AVX512, int8Tile3AVX512, int8Tile4AVX512, int8Tile5AVX512, int8Tile6AVX512}
	if !cpu.X86.HasAVX512VNNI {
		return []*Set{&avx512, &avx2}
	}
	vnni := avx512
	vnni.Name = "vnni"
	vnni.Int8Tile = [...]func(*Tile){int8Tile1VNNI, int8Tile2VNNI, int8Tile3VNNI, int8Tile4VNNI, int8Tile5VNNI, int8Tile6VNNI}
	return []*Set{&vnni, &avx512, &avx2}
}

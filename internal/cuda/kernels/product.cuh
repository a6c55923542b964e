// What goes before and after cuBLASLt's matrix products.
#pragma once

#include "reduce.cuh"

// In the order of activations in product.go.
enum Activation : int { Identity, ReLU, GELU, GELUTanh, Swish, Sigmoid };

// GELUTanh is x·sigmoid(GateLinear·x + GateCubic·x³).
constexpr float GateLinear = 1.5957691216f, GateCubic = GateLinear * 0.044715f;

DEVICE float sigmoid(float x) { return 1 / (1 + __expf(-x)); }
DEVICE float normalShare(float x) { return erfcf(-0.7071067812f * x) / 2; }

DEVICE float activate(Activation activation, float x) {
  switch (activation) {
    case ReLU: return x < 0 ? 0 : x;
    case GELU: return x * normalShare(x);
    case GELUTanh: return x * sigmoid(x * (GateLinear + GateCubic * x * x));
    case Swish: return x * sigmoid(x);
    case Sigmoid: return sigmoid(x);
    default: return x;
  }
}

// gatedSlope is the slope of x·sigmoid(linear·x + cubic·x³).
DEVICE float gatedSlope(float x, float linear, float cubic) {
  float gate = sigmoid(x * (linear + cubic * x * x));
  return gate + x * gate * (1 - gate) * (linear + 3 * cubic * x * x);
}

DEVICE float slope(Activation activation, float x) {
  switch (activation) {
    case ReLU: return x > 0;
    case GELU: return normalShare(x) + 0.3989422804f * x * __expf(-x * x / 2);
    case GELUTanh: return gatedSlope(x, GateLinear, GateCubic);
    case Swish: return gatedSlope(x, 1, 0);
    case Sigmoid: return sigmoid(x) * (1 - sigmoid(x));
    default: return 1;
  }
}

// copyMatrix converts in to the type of out, and cuts it or pads it with zeros to out's size.
KERNEL(copyMatrix, BlockSize, int rows, int width, Values out, Values in, int inRows, int inWidth, int inStride) {
  forOwnGroup(rows, width, [&](Group g) {
    int count = g.row < inRows ? min(g.count, inWidth - g.column) : 0;
    out.store(g.in(width), g.count, in.load(g.in(inStride), count));
  });
}

// finishProduct writes activation(sums + bias + addend). The addend has the stride of out.
KERNEL(finishProduct, BlockSize, int rows, int width, Values out, int stride, Values sums, int sumsStride, Values bias, Values addend,
       Activation activation) {
  forOwnGroup(rows, width, [&](Group g) {
    Eight x = sums.load(g.in(sumsStride), g.count), b = bias.load(g.column, g.count), a = addend.load(g.in(stride), g.count);
    EACH(i, 8) x[i] = activate(activation, x[i] + b[i] + a[i]);
    out.store(g.in(stride), g.count, x);
  });
}

KERNEL(activationGrad, BlockSize, int rows, int width, Values out, Values in, Values grad, Activation activation) {
  forOwnGroup(rows, width, [&](Group g) {
    Eight x = in.load(g.in(width), g.count), y = grad.load(g.in(width), g.count);
    EACH(i, 8) y[i] *= slope(activation, x[i]);
    out.store(g.in(width), g.count, y);
  });
}

KERNEL(columnSum, BlockSize, int rows, int width, Values sums, Values in, int stride) {
  addColumnSums(sums, rows, width, [&](Group g) { return in.load(g.in(stride), g.count); });
}

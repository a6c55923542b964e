// The functions of cuBLASLt that docmt calls. They refuse any size that tensor cores would not take.

#include <cublasLt.h>

#include <map>
#include <vector>

#include "emulator.h"

static_assert(sizeof(cublasLtMatmulHeuristicResult_t) == 96 && sizeof(cublasLtMatmulAlgo_t) == 64, "as heuristicResult in cublaslt.go");

namespace {

constexpr uint64_t ChosenAlgorithm = 0xa1;

// Attributes are a descriptor or a preference.
struct Attributes : std::map<int, uint64_t> {
  cublasStatus_t set(int attribute, const void* value, size_t bytes, std::map<int, size_t> sizes) {
    if (sizes[attribute] != bytes) return CUBLAS_STATUS_INVALID_VALUE;
    memcpy(&((*this)[attribute] = 0), value, bytes);
    return CUBLAS_STATUS_SUCCESS;
  }
};

struct Layout {
  cudaDataType type;
  uint64_t rows, columns;
  int64_t stride;

  Layout transposedIf(bool transposed) const { return transposed ? Layout{type, columns, rows, stride} : *this; }
  bool valid() const { return rows > 0 && columns > 0 && rows % 8 == 0 && stride % 8 == 0 && uint64_t(stride) >= rows; }

  float get(const void* data, size_t row, size_t column) const {
    size_t at = row + column * stride;
    return type == CUDA_R_16BF ? widen(static_cast<const uint16_t*>(data)[at]) : static_cast<const float*>(data)[at];
  }

  void set(void* data, size_t row, size_t column, float x) const {
    if (type == CUDA_R_16BF) {
      static_cast<uint16_t*>(data)[row + column * stride] = narrow(x);
    } else {
      static_cast<float*>(data)[row + column * stride] = x;
    }
  }

  // lines returns the matrix in float32, row after row or column after column.
  std::vector<float> lines(const void* data, bool byRows) const {
    std::vector<float> all(rows * columns);
    for (size_t column = 0; column < columns; column++) {
      for (size_t row = 0; row < rows; row++) all[byRows ? row * columns + column : column * rows + row] = get(data, row, column);
    }
    return all;
  }
};

template <class T, class Handle>
T& as(Handle handle) {
  return *reinterpret_cast<T*>(handle);
}

template <class Handle, class T>
cublasStatus_t create(Handle* handle, T value) {
  return *handle = reinterpret_cast<Handle>(new T(value)), CUBLAS_STATUS_SUCCESS;
}

bool isAligned(const void* address, size_t bytes = 16) { return reinterpret_cast<uintptr_t>(address) % bytes == 0; }

struct Product {
  Layout a, b, c, d;
  bool transposeA, transposeB;
  uint64_t epilogue;
  const void* bias;

  Product(Attributes desc, Layout a, Layout b, Layout c, Layout d)
      : a(a), b(b), c(c), d(d), transposeA(desc[CUBLASLT_MATMUL_DESC_TRANSA] == CUBLAS_OP_T),
        transposeB(desc[CUBLASLT_MATMUL_DESC_TRANSB] == CUBLAS_OP_T), epilogue(desc[CUBLASLT_MATMUL_DESC_EPILOGUE]),
        bias(reinterpret_cast<const void*>(desc[CUBLASLT_MATMUL_DESC_BIAS_POINTER])) {}

  bool biased() const { return epilogue == CUBLASLT_EPILOGUE_BIAS || epilogue == CUBLASLT_EPILOGUE_RELU_BIAS; }
  bool rectified() const { return epilogue == CUBLASLT_EPILOGUE_RELU || epilogue == CUBLASLT_EPILOGUE_RELU_BIAS; }

  bool valid() const {
    Layout left = a.transposedIf(transposeA), right = b.transposedIf(transposeB);
    bool sizes = left.rows == d.rows && left.columns == right.rows && right.columns == d.columns && c.rows == d.rows && c.columns == d.columns;
    bool types = a.type == b.type && c.type == d.type && (a.type == CUDA_R_16BF || d.type == CUDA_R_32F);
    return sizes && types && a.valid() && b.valid() && c.valid() && d.valid() && (!biased() || (bias && isAligned(bias))) &&
           (biased() || rectified() || epilogue == CUBLASLT_EPILOGUE_DEFAULT);
  }

  void run(float alpha, const void* aData, const void* bData, float beta, const void* cData, void* dData) const {
    std::vector<float> rows = a.lines(aData, !transposeA), columns = b.lines(bData, transposeB);
    size_t depth = a.transposedIf(transposeA).columns;
    for (size_t column = 0; column < d.columns; column++) {
      for (size_t row = 0; row < d.rows; row++) {
        const float *left = &rows[row * depth], *right = &columns[column * depth];
        float x = 0;
        for (size_t k = 0; k < depth; k++) x += left[k] * right[k];
        x = alpha * x + (beta != 0 ? beta * c.get(cData, row, column) : 0) + (biased() ? d.get(bias, row, 0) : 0);
        d.set(dData, row, column, rectified() && x < 0 ? 0 : x);
      }
    }
  }
};

}  // namespace

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) { return create(handle, 0); }
const char* cublasLtGetStatusString(cublasStatus_t) { return "emulated error"; }

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* desc, cublasComputeType_t compute, cudaDataType_t scale) {
  return compute == CUBLAS_COMPUTE_32F && scale == CUDA_R_32F ? create(desc, Attributes()) : CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t desc, cublasLtMatmulDescAttributes_t attribute, const void* value, size_t bytes) {
  return as<Attributes>(desc).set(attribute, value, bytes, {
      {CUBLASLT_MATMUL_DESC_TRANSA, 4}, {CUBLASLT_MATMUL_DESC_TRANSB, 4}, {CUBLASLT_MATMUL_DESC_EPILOGUE, 4}, {CUBLASLT_MATMUL_DESC_BIAS_POINTER, 8}});
}

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type, uint64_t rows, uint64_t columns, int64_t stride) {
  return type == CUDA_R_32F || type == CUDA_R_16BF ? create(layout, Layout{type, rows, columns, stride}) : CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasStatus_t cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t desc) { return delete &as<Attributes>(desc), CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout) { return delete &as<Layout>(layout), CUBLAS_STATUS_SUCCESS; }
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) { return create(preference, Attributes()); }

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference, cublasLtMatmulPreferenceAttributes_t attribute,
                                                    const void* value, size_t bytes) {
  return as<Attributes>(preference).set(attribute, value, bytes, {
      {CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, 8}, {CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, 4},
      {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, 4}, {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, 4},
      {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, 4}, {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, 4}});
}

// It finds no algorithm for ReLU on mixed types, so that the tests also take the way round.
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t, cublasLtMatmulDesc_t desc, cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d, cublasLtMatmulPreference_t preference, int,
                                              cublasLtMatmulHeuristicResult_t results[], int* found) {
  Product p(as<Attributes>(desc), as<Layout>(a), as<Layout>(b), as<Layout>(c), as<Layout>(d));
  if (!p.valid() || as<Attributes>(preference).at(CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK) != CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE) abort();
  results[0] = {};
  results[0].algo.data[7] = ChosenAlgorithm;
  *found = !p.rectified() || p.a.type == p.d.type;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t, cublasLtMatmulDesc_t desc, const void* alpha, const void* a, cublasLtMatrixLayout_t aLayout,
                              const void* b, cublasLtMatrixLayout_t bLayout, const void* beta, const void* c, cublasLtMatrixLayout_t cLayout,
                              void* d, cublasLtMatrixLayout_t dLayout, const cublasLtMatmulAlgo_t* algorithm, void* workspace,
                              size_t workspaceBytes, cudaStream_t stream) {
  Product p(as<Attributes>(desc), as<Layout>(aLayout), as<Layout>(bLayout), as<Layout>(cLayout), as<Layout>(dLayout));
  bool aligned = isAligned(a) && isAligned(b) && isAligned(c) && isAligned(d) && isAligned(workspace, 256);
  if (!p.valid() || !aligned || algorithm->data[7] != ChosenAlgorithm) return CUBLAS_STATUS_INVALID_VALUE;
  return submit(stream, [=, alpha = *static_cast<const float*>(alpha), beta = *static_cast<const float*>(beta)] {
    static_cast<char*>(workspace)[workspaceBytes - 1] = 0;
    p.run(alpha, a, b, beta, c, d);
  }) ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

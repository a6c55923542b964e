#pragma once

#include "attention.cuh"
#include "attention_tiles.cuh"
#include "elementwise.cuh"
#include "norm.cuh"
#include "optimizer.cuh"
#include "pick.cuh"
#include "product.cuh"
#include "rows.cuh"
#include "vocabulary.cuh"

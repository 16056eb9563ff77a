#pragma once

// Header-only, or compiled once. The functions of this folder are declared with STANCE_DETAIL_API.
// Public headers include the files that define them only if STANCE_DETAIL_DEFINITIONS is 1, so no
// other file may include those.

#ifdef STANCE_COMPILED
#define STANCE_DETAIL_API
#else
#define STANCE_DETAIL_API inline
#endif

#if !defined(STANCE_COMPILED) || defined(STANCE_IMPLEMENTATION)
#define STANCE_DETAIL_DEFINITIONS 1
#else
#define STANCE_DETAIL_DEFINITIONS 0
#endif

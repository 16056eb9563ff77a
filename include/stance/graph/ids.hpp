#pragma once

// StateId and EventId. They are defined in core/, because a GraphChangeReport holds them.

#include "stance/core/ids.hpp"

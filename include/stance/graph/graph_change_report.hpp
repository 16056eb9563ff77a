#pragma once

// GraphChangeReport. It is defined in core/, because a ChangeLog takes one and needs no graph.

#include "stance/core/named_change_report.hpp"

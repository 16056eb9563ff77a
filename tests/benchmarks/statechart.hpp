#pragma once

// Boost.Statechart, set up as its manual advises for speed: pooled states and no thread safety.
// CMakeLists.txt defines BOOST_DISABLE_THREADS.

#include <boost/mp11.hpp>
#include <boost/pool/pool_alloc.hpp>
#include <boost/statechart/detail/memory.hpp>

using StatePool =
    boost::fast_pool_allocator<boost::statechart::none, boost::default_user_allocator_new_delete,
                               boost::details::pool::null_mutex>;

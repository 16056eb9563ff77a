#pragma once

// Boost.MSM, set up as its manual advises for speed: no event queue and no exception handling.

#include <boost/mp11.hpp>
#include <boost/mp11/mpl.hpp>
#include <boost/msm/front/functor_row.hpp>
#include <boost/msm/front/state_machine_def.hpp>
#include <boost/version.hpp>

template <class TFront>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): MSM constructs it
struct FastFront : boost::msm::front::state_machine_def<TFront> {
  using no_exception_thrown = int;
  using no_message_queue = int;
  template <class TMachine, class TEvent>
  void no_transition(const TEvent& /*event*/, TMachine& /*machine*/, int /*state*/) {}
};

#if BOOST_VERSION >= 109100
#include <boost/msm/backmp11/state_machine.hpp>

struct FastConfig : boost::msm::backmp11::state_machine_config {
  template <class T>
  using event_container = boost::msm::backmp11::no_event_container<T>;
};
template <class TFront>
using FastBackEnd = boost::msm::backmp11::state_machine<TFront, FastConfig>;
inline constexpr const char* kMsmName = "Boost.MSM backmp11";
#else
#include <boost/msm/back/state_machine.hpp>

template <class TFront>
using FastBackEnd = boost::msm::back::state_machine<TFront>;
inline constexpr const char* kMsmName = "Boost.MSM back";
#endif

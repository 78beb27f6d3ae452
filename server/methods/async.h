#pragma once

#include <coroutine>
#include <exception>
#include <utility>
#include <variant>
#include <vector>

namespace kgp {

// The result of a coroutine. It starts at once, so two that are called one after the other go on
// side by side. Destroying it cancels the coroutine, and all that this waits for.
//
// A coroutine takes by value whatever does not outlast the run. g++ 12 mishandles lambdas and
// braced lists inside a co_await expression, so those get names first.
template <typename Value = std::monostate>
class [[nodiscard]] Async {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the language fixes these names.
  struct promise_type {
    struct GoOn : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> ended) noexcept {
        return ended.promise().waiter;
      }
    };

    Async get_return_object() {
      return Async(std::coroutine_handle<promise_type>::from_promise(*this));
    }
    std::suspend_never initial_suspend() { return {}; }
    GoOn final_suspend() noexcept { return {}; }
    void return_value(Value result) { value = std::move(result); }
    void unhandled_exception() { std::terminate(); }

    Value value{};
    std::coroutine_handle<> waiter = std::noop_coroutine();
  };
  // NOLINTEND(readability-identifier-naming)

  Async(Async&& other) noexcept : coroutine_(std::exchange(other.coroutine_, {})) {}
  Async& operator=(Async&&) = delete;
  ~Async() {
    if (coroutine_) coroutine_.destroy();
  }

  bool is_done() const { return coroutine_.done(); }
  // Once, when it is done.
  Value Take() { return std::move(coroutine_.promise().value); }

  auto operator co_await() {
    struct Awaiter {
      bool await_ready() const { return async->is_done(); }
      void await_suspend(std::coroutine_handle<> waiter) const {
        async->coroutine_.promise().waiter = waiter;
      }
      Value await_resume() const { return async->Take(); }

      Async* async;
    };
    return Awaiter{this};
  }

 private:
  explicit Async(std::coroutine_handle<promise_type> coroutine) : coroutine_(coroutine) {}

  std::coroutine_handle<promise_type> coroutine_;
};

// Their results, in order.
template <typename Value>
Async<std::vector<Value>> WhenAll(std::vector<Async<Value>> all) {
  std::vector<Value> values;
  values.reserve(all.size());
  for (Async<Value>& each : all) values.push_back(co_await each);
  co_return values;
}

// Happens once. One coroutine may wait for it, and must outlast the call of Set.
class Event {
 public:
  // The waiter goes on within this call, and may destroy the event.
  void Set() {
    is_set_ = true;
    if (waiter_) std::exchange(waiter_, {}).resume();
  }

  auto operator co_await() {
    struct Awaiter {
      bool await_ready() const { return event->is_set_; }
      void await_suspend(std::coroutine_handle<> waiter) const { event->waiter_ = waiter; }
      void await_resume() const {}

      Event* event;
    };
    return Awaiter{this};
  }

 private:
  bool is_set_ = false;
  std::coroutine_handle<> waiter_;
};

}  // namespace kgp

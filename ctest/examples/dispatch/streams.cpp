// Stream-K from two threads, on two CUDA streams and in a graph. It needs a table exported with --all.

#include <cuda_runtime_api.h>

#include <future>
#include <iostream>

#include "product.hpp"
#include "tuned.hpp"

namespace {

using kernelfarm::dispatch::Dispatcher;
using kernelfarm::dispatch::Strategy;

constexpr int runs = 100;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

class Stream {
 public:
  Stream() { check(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking)); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(handle); }

  cudaStream_t handle = nullptr;
};

bool is_right_after(const Product& product, const Stream& stream) {
  check(cudaStreamSynchronize(stream.handle));
  return product.output() == product.expected;
}

bool two_streams(Dispatcher& dispatcher, Product& first, Product& second) {
  const auto work = [&](Product* product) {
    const Stream stream;
    bool right = true;
    for (int batch = 0; batch < 10; ++batch) {
      product->spoil_output();
      for (int run = 0; run < runs; ++run) dispatcher.gemm(product->call, stream.handle);
      right = is_right_after(*product, stream) && right;
    }
    return right;
  };
  std::future<bool> other = std::async(std::launch::async, work, &second);
  const bool right = work(&first);
  return other.get() && right;
}

/// The graph is replayed on one stream while the stream that it was captured from does other work.
bool graph_beside_its_stream(Dispatcher& dispatcher, Product& first, Product& second) {
  const Stream captured;
  const Stream replaying;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  first.spoil_output();
  second.spoil_output();
  check(cudaStreamBeginCapture(captured.handle, cudaStreamCaptureModeGlobal));
  dispatcher.gemm(first.call, captured.handle);
  check(cudaStreamEndCapture(captured.handle, &graph));
  check(cudaGraphInstantiateWithFlags(&replay, graph, 0));
  for (int run = 0; run < runs; ++run) {
    check(cudaGraphLaunch(replay, replaying.handle));
    dispatcher.gemm(second.call, captured.handle);
  }
  const bool right = is_right_after(first, replaying) && is_right_after(second, captured);
  check(cudaGraphExecDestroy(replay));
  check(cudaGraphDestroy(graph));
  return right;
}

/// With inputs that round, the order of the additions shows in the result.
bool same_bits(Dispatcher& dispatcher, Strategy strategy) {
  Product product(dispatcher, 128, 128, 16384);
  product.call.strategy = strategy;
  std::mt19937 random(1);
  for (auto [halves, device] :
       {std::pair(&product.a, product.call.a), std::pair(&product.b, product.call.b)}) {
    for (std::uint16_t& half : *halves) half = 0x3800 | (random() & 0x83FF);
    dispatcher.upload(const_cast<void*>(device), halves->data(), 2 * halves->size());
  }
  dispatcher.gemm(product.call, nullptr);
  const std::vector<std::uint16_t> first = product.output();
  for (int run = 1; run < runs; ++run) {
    product.spoil_output();
    dispatcher.gemm(product.call, nullptr);
    if (product.output() != first) return false;
  }
  return true;
}

}  // namespace

int main() try {
  const auto dispatcher = kernelfarm::dispatch::open_tuned();
  Product first(*dispatcher, 128, 128, 16384);
  Product second(*dispatcher, 256, 128, 8192);
  bool all_passed = true;
  for (const Strategy strategy : {Strategy::atomic, Strategy::linear, Strategy::tree}) {
    const auto tell = [&](const char* what, bool passed) {
      std::cout << dispatcher->select(first.call)->identifier << ": " << what
                << (passed ? ": passed\n" : ": FAILED\n");
      all_passed = all_passed && passed;
    };
    first.call.strategy = second.call.strategy = strategy;
    tell("two streams", two_streams(*dispatcher, first, second));
    tell("a graph", graph_beside_its_stream(*dispatcher, first, second));
    if (strategy != Strategy::atomic) tell("the same bits in 100 runs", same_bits(*dispatcher, strategy));
  }
  return all_passed ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

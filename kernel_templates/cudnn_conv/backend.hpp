#pragma once

#include <cuda_runtime_api.h>
#include <cudnn.h>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace kernelfarm::cudnn {

/// cuDNN refused a call. During the search that only rules out one engine.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void check(cudnnStatus_t status) {
  if (status != CUDNN_STATUS_SUCCESS) throw Refusal(std::string("cuDNN: ") + cudnnGetErrorString(status));
}

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

/// Owns a handle that `Destroy` takes.
template <class Handle, auto Destroy>
class Owned {
 public:
  /// Calls `create(&handle, more...)`.
  template <class Create, class... More>
  explicit Owned(Create create, More... more) {
    Handle handle = nullptr;
    check(create(&handle, more...));
    handle_.reset(handle);
  }

  [[nodiscard]] Handle get() const { return handle_.get(); }

 private:
  struct Deleter {
    void operator()(Handle handle) const { Destroy(handle); }
  };

  std::unique_ptr<std::remove_pointer_t<Handle>, Deleter> handle_;
};

/// An object of cuDNN's backend interface: attributes are set, then it is finalized, then they can be read.
class Descriptor {
 public:
  explicit Descriptor(cudnnBackendDescriptorType_t type)
      : handle_([type](cudnnBackendDescriptor_t* made) { return cudnnBackendCreateDescriptor(type, made); }) {
  }

  [[nodiscard]] cudnnBackendDescriptor_t get() const { return handle_.get(); }

  template <class Value>
  void set(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type, Value value) {
    check(cudnnBackendSetAttribute(get(), name, type, 1, static_cast<const void*>(&value)));
  }

  template <class Value>
  void set(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type,
           const std::vector<Value>& values) {
    check(cudnnBackendSetAttribute(get(), name, type, static_cast<std::int64_t>(values.size()),
                                   static_cast<const void*>(values.data())));
  }

  void set(cudnnBackendAttributeName_t name, const Descriptor& other) {
    set(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, other.get());
  }

  void finalize() { check(cudnnBackendFinalize(get())); }

  /// Fills the start of `values`, and drops the rest.
  template <class Value>
  [[nodiscard]] std::vector<Value> read(cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type,
                                        std::vector<Value> values) const {
    std::int64_t count = 0;
    check(cudnnBackendGetAttribute(get(), name, type, static_cast<std::int64_t>(values.size()), &count,
                                   static_cast<void*>(values.data())));
    if (static_cast<std::size_t>(count) < values.size()) values.resize(static_cast<std::size_t>(count));
    return values;
  }

  /// At most `limit` descriptors of one type.
  [[nodiscard]] std::vector<Descriptor> children(cudnnBackendAttributeName_t name,
                                                 cudnnBackendDescriptorType_t type, int limit) const {
    std::vector<Descriptor> all;
    std::vector<cudnnBackendDescriptor_t> handles(static_cast<std::size_t>(limit));
    for (auto& handle : handles) handle = all.emplace_back(type).get();
    const std::size_t count = read(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, handles).size();
    while (all.size() > count) all.pop_back();
    return all;
  }

 private:
  Owned<cudnnBackendDescriptor_t, cudnnBackendDestroyDescriptor> handle_;
};

}  // namespace kernelfarm::cudnn

// A stand-in for CDash on the loopback interface. It writes its port to ./port, stores each request as
// <file>.head and <file>, and answers with ./reply.<file> where that exists, or else with a build id.

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <string>

namespace {

std::string reply_to(const std::string& file) {
  std::ostringstream chosen;
  chosen << std::ifstream("reply." + file).rdbuf();
  const std::string text =
      chosen.str().empty() ? "200 OK\n<cdash><status>OK</status><buildId>42</buildId></cdash>" : chosen.str();
  const std::string body = text.substr(text.find('\n') + 1);
  return "HTTP/1.1 " + text.substr(0, text.find('\n')) +
         "\r\nConnection: close\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
}

void serve(int connection) {
  const auto say = [&](const std::string& text) {
    ::send(connection, text.data(), text.size(), MSG_NOSIGNAL);
  };
  std::string data;
  const auto read_more = [&] {
    std::array<char, 65536> block{};
    const ssize_t count = ::read(connection, block.data(), block.size());
    if (count > 0) data.append(block.data(), count);
    return count > 0;
  };
  while (data.find("\r\n\r\n") == std::string::npos) {
    if (!read_more()) return;
  }
  const std::string head = data.substr(0, data.find("\r\n\r\n") + 4);
  if (head.find("100-continue") != std::string::npos) say("HTTP/1.1 100 Continue\r\n\r\n");
  const std::string length_key = "Content-Length:";
  const std::size_t length = std::stoul(head.substr(head.find(length_key) + length_key.size()));
  while (data.size() < head.size() + length) {
    if (!read_more()) return;
  }
  for (const std::string file :
       {"Configure.xml", "Build.xml", "Test.xml", "Upload.xml", "Notes.xml", "Done.xml"}) {
    if (head.find(file) == std::string::npos) continue;
    std::ofstream(file + ".head") << head;
    std::ofstream(file) << data.substr(head.size());
    say(reply_to(file));
  }
}

}  // namespace

int main() {
  const int listener = ::socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{};
  address.sin_family = AF_INET;
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(listener, generic, size) != 0 || ::listen(listener, 4) != 0 ||
      ::getsockname(listener, generic, &size) != 0) {
    std::perror("receiver");
    return 1;
  }
  std::ofstream("port") << ntohs(address.sin_port) << '\n';
  for (int connection = 0; (connection = ::accept(listener, nullptr, nullptr)) >= 0; ::close(connection))
    serve(connection);
}

find_package(libssh REQUIRED)

kindling_library(ssh
    SOURCES command_log.cpp configuration.cpp connection.cpp direct_login.cpp endpoint.cpp framing.cpp message.cpp
            private_server.cpp kept/kept_login.cpp kept/kept_pty.cpp kept/record.cpp
            libssh/agent.cpp libssh/authentication.cpp libssh/channel_pty.cpp libssh/handshake.cpp
            libssh/identities.cpp libssh/libssh_transport.cpp libssh/tunnel.cpp
            openssh/askpass.cpp openssh/command_lines.cpp openssh/openssh_transport.cpp openssh/output.cpp
            openssh/ssh_process.cpp
    USES kindling_base Qt6::Network)
target_link_libraries(kindling_ssh PRIVATE ssh)

add_executable(kindling-askpass openssh/askpass_main.cpp)
add_executable(kindling-login kept/client.cpp kept/keeper.cpp kept/keeper_main.cpp)
foreach(program kindling-askpass kindling-login)
    target_link_libraries(${program} PRIVATE kindling_ssh)
    kindling_share_headers(${program})
endforeach()

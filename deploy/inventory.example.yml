# A room of stations. Copy this file, edit it and run: ansible-playbook -i room.yml deploy/stations.yml -K
stations:
  hosts:
    station1.local:
    station2.local:
    station3.local:
      fingerspell_own_settings: # laid over the room's
        oled_controller: sh1106
  vars:
    ansible_user: teacher
    # fingerspell_model: spring.tflite # beside this file, or a full path
    # fingerspell_console: true
    # fingerspell_console_password: "{{ lookup('env', 'CONSOLE_PASSWORD') }}"
    fingerspell_settings:
      alphabet: lsm
      activity: free
      buttons: [17, 27, 22]

# Install a room of stations, and set their model and settings. docs/install.md lists the variables.
- name: Install Fingerspell
  hosts: stations
  gather_facts: false
  tags: install
  vars:
    ansible_pipelining: true
    bundle: "{{ fingerspell_bundle | default(playbook_dir ~ '/../build/bundle') }}"
    install_options: "{{ fingerspell_install_options | default([])
      + (['--console' if fingerspell_console | bool else '--no-console'] if fingerspell_console is defined else []) }}"
    # It lies inside the release, so it is there only while that release is the current one.
    receipt: "/opt/fingerspell/current/bundle-{{ [contents.files | sort(attribute='path')
      | map(attribute='checksum'), install_options] | flatten | join | hash('sha1') }}"
  tasks:
    - name: Build the bundle, once for the room
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/bundle.sh", "{{ bundle }}"]
      when: fingerspell_bundle is not defined
      delegate_to: localhost
      run_once: true
      changed_when: false

    - name: List what is in it
      ansible.builtin.find: {paths: "{{ bundle }}", recurse: true, get_checksum: true}
      delegate_to: localhost
      run_once: true
      register: contents

    - name: See whether the station has it already
      ansible.builtin.stat: {path: "{{ receipt }}"}
      register: installed

    - name: Install or upgrade
      when: not installed.stat.exists
      block:
        - name: Make a folder for the bundle
          ansible.builtin.tempfile: {state: directory, path: /var/tmp}
          register: upload

        - name: Send the bundle
          ansible.builtin.copy: {src: "{{ bundle }}/", dest: "{{ upload.path }}/", mode: "0644"}

        - name: Run the installer
          ansible.builtin.command:
            argv: "{{ ['bash', 'deploy/install.sh', '--wheels', 'wheels'] + install_options }}"
            chdir: "{{ upload.path }}"
            stdin: "{{ fingerspell_console_password | default('') }}"
          become: true
          no_log: true # or the password would be in both machines' logs
          failed_when: false
          register: installer

        - name: Say why it failed
          ansible.builtin.fail: {msg: "{{ installer.stderr | default(installer.msg) }}"}
          when: installer.rc | default(1) != 0

        - name: Leave a receipt
          ansible.builtin.file: {path: "{{ receipt }}", state: touch, mode: "0644"}
          become: true
      always:
        - name: Remove the bundle
          ansible.builtin.file: {path: "{{ upload.path }}", state: absent}
          when: upload.path is defined

    - name: Log in again, as a member of the service's group
      ansible.builtin.meta: reset_connection

- name: Set the model and the settings, without sudo
  hosts: stations
  gather_facts: false
  tags: configure
  environment: {FINGERSPELL_LANGUAGE: en} # what the commands say is matched below
  vars:
    ansible_pipelining: true
    settings: "{{ fingerspell_settings | default({}) | combine(fingerspell_own_settings | default({})) }}"
  tasks:
    - name: Install the model
      when: fingerspell_model is defined
      block:
        - name: Make a file for the model
          ansible.builtin.tempfile: {suffix: .tflite}
          register: model_upload
          changed_when: false

        - name: Send the model
          ansible.builtin.copy:
            src: "{{ [inventory_dir, fingerspell_model | expanduser] | path_join }}"
            dest: "{{ model_upload.path }}"
            mode: "0600"
          changed_when: false

        - name: Try the model and switch to it
          ansible.builtin.command:
            argv: "{{ ['fingerspell', 'model', 'install', model_upload.path,
              '--name=' ~ fingerspell_model | basename]
              + (['--keep-alphabet'] if 'alphabet' in settings else [])
              + fingerspell_model_options | default([]) }}"
          register: model
          changed_when: "' is already ' not in model.stdout"
      always:
        - name: Remove the file
          ansible.builtin.file: {path: "{{ model_upload.path }}", state: absent}
          when: model_upload.path is defined
          changed_when: false

    - name: Apply each setting
      ansible.builtin.command:
        argv: [fingerspell, settings, set, "{{ item.key }}", "{{ value }}"]
      vars:
        value: "{{ (item.value | join(',') or 'none') if item.value is sequence and item.value is not string
          else item.value | string }}"
      loop: "{{ settings | dict2items }}"
      register: setting
      changed_when: "' is already ' not in setting.stdout"

    - name: Set the console's password
      ansible.builtin.command:
        argv: [fingerspell, console, --set-password]
        stdin: "{{ fingerspell_console_password }}"
      when: fingerspell_console_password is defined and fingerspell_console | default(false) | bool
      no_log: true
      register: password
      changed_when: "' is already ' not in password.stdout"

    - name: Check that the station answers
      ansible.builtin.command: fingerspell status
      changed_when: false
